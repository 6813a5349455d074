import random

import pytest

from manualqa.text.languages import all_languages
from manualqa.text.masking import mask_contacts, mask_message


@pytest.mark.parametrize(
    "number",
    [
        "+44 20 7946 0958",
        "(202) 555-0143",
        "202.555.0143",
        "555-0143",
        "07700900123",
        "+49 (0) 30 / 23125 678",
        "01 99 00 12 34",
        "０３－１２３４－５６７８",
        "4111 1111 1111 1111",
    ],
)
def test_a_long_number_is_masked(number):
    assert mask_contacts(f"Ring {number} after six.") == "Ring [number] after six."


@pytest.mark.parametrize(
    "address",
    ["a.b+c@example.com", "o'x@mail.example.co.uk", "jürgen@bücher.example", "me [at] example [dot] org"],
)
def test_an_address_is_masked(address):
    assert mask_contacts(f"Write to <{address}>.") == "Write to <[e-mail]>."


def test_an_address_takes_no_words_of_an_unspaced_script_with_it():
    assert mask_contacts("请发到me@example.com谢谢，电话13800138000") == "请发到[e-mail]谢谢，电话[number]"


def test_a_short_number_is_masked_after_its_label():
    assert mask_contacts("Tel: 23 45 67") == "Tel: [number]"


@pytest.mark.parametrize(
    "text",
    [
        "It shows E-104 at 230 V, 50/60 Hz.",
        "Can it do 3840x2160@59.94Hz?",
        "It should spin at 800-1400 rpm.",
        "I bought it on 03.11.2025, and it broke on 2026-01-09.",
        "The page at 192.168.100.1 does not open.",
    ],
)
def test_technical_numbers_stay(text):
    assert mask_contacts(text) == text


def test_a_number_that_the_manual_prints_stays():
    text = "Does 530 450 6469 fit? I am on 202 555 0143."
    assert mask_contacts(text, "Order filter 5304506469.") == "Does 530 450 6469 fit? I am on [number]."


def test_a_message_loses_its_signature_too():
    ticket = "Hi,\n\nHow do I descale it? Mail me: x@example.com\n\nKind regards,\nFirst Last\n1 Some Street"
    assert mask_message(ticket) == "How do I descale it? Mail me: [e-mail]"


def test_no_grouping_of_a_phone_number_gets_through():
    draw = random.Random(0)
    for _ in range(500):
        groups = [str(draw.randrange(100, 10_000)) for _ in range(draw.randint(3, 4))]
        number = draw.choice(["", "+", "0"]) + draw.choice([" ", "-", ".", " - ", "/", ""]).join(groups)
        assert mask_contacts(f"Call {number}, please") == "Call [number], please"


@pytest.mark.parametrize(
    ("before", "address", "after"),
    [
        ("Send it to ", "14 Mill Lane, Leeds LS2 7AB", " please."),
        ("send it to ", "14 mill lane, leeds ls2 7ab", ""),
        ("I live at ", "Flat 2, 9 Oak Tree Close, Bath", ". Thanks."),
        ("Ship to ", "1200 N Elm Street Apt 4, Dayton, OH 45402", " and bill me."),
        ("We moved to ", "7 Harbour Road", " and the oven shows E14."),
        ("My postcode is ", "LS2 7AB", "."),
        ("Bitte an ", "Lindenstraße 12, 04109 Leipzig", " schicken."),
        ("J'habite au ", "8 rue des Lilas, 69003 Lyon", "."),
        ("Vivo en ", "Calle Mayor 5, 28013 Madrid", "."),
        ("Abito in ", "via Verdi 10, 20121 Milano", "."),
        ("Stuur het naar ", "Kerkstraat 3, 1017 GA Amsterdam", "."),
        ("Moro na ", "Rua das Flores, 25", "."),
        ("Адрес: ", "ул. Садовая, д. 5, кв. 12", "."),
        ("请寄到", "杭州市西湖区文三路18号", "。"),
        ("住所は", "東京都北区桜町1-2-3", "です。"),
    ],
)
def test_a_postal_address_is_masked(before, address, after):
    assert mask_contacts(before + address + after) == f"{before}[address]{after}"


@pytest.mark.parametrize(
    ("before", "name", "after"),
    [
        ("My name is ", "Jane Doe", " and my DW45 leaks."),
        ("My name's ", "Pat O'Neill", ". It leaks."),
        ("my name is ", "jane doe", " and it leaks"),
        ("This is ", "Jane", " from Acme Catering."),
        ("I am Dr ", "Doe", ", and it leaks."),
        ("Mein Name ist ", "Erika Muster", " und es tropft."),
        ("Je m'appelle ", "Jean Dupont", "."),
        ("Меня зовут ", "Иван Петров", "."),
        ("我叫", "张三", "，机器漏水。"),
        ("", "山田", "と申します。"),
    ],
)
def test_the_name_in_an_introduction_is_masked(before, name, after):
    assert mask_contacts(before + name + after) == f"{before}[name]{after}"


@pytest.mark.parametrize(
    "text",
    [
        "My name is shown on the display.",
        "This is Error E14 from the pump.",
        "This is Bluetooth from my phone.",
        "Is it a 4 Wheel Drive?",
        "Can I ride at 20 on the road?",
        "Does the S7 4GB take 2 AA cells?",
        "Via Bluetooth 5.0 it drops out.",
    ],
)
def test_words_that_only_look_personal_stay(text):
    assert mask_contacts(text) == text


def test_every_kind_of_address_has_a_digit_since_text_without_one_is_not_searched():
    patterns = [one for language in all_languages() for one in language.entries("messages.address")]
    assert patterns
    assert [one for one in patterns if "{house}" not in one and r"\d" not in one] == []


def test_an_address_that_the_manual_prints_stays():
    assert mask_contacts("Is 3 Dock Road right?", "Service: 3 Dock Road.") == "Is 3 Dock Road right?"
