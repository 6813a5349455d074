import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from manualqa.text.messages import MAX_CLEAN_CHARACTERS, clean_message

STORY = "The dishwasher stops after ten minutes."
QUESTION = "How do I clean the filter?"
BODY = f"{STORY}\n{QUESTION}"
WROTE = "On Mon, 4 May 2026 at 09:12, Owner <owner@example.com> wrote:"
HEADERS = "From: Owner <owner@example.com>\nSent: 4 May 2026 09:12\nTo: help@example.com"
NOTICE = (
    "This email and its attachments are confidential and may be\nread only by the addressee. If you have "
    "received this email in error,\nplease delete it."
)


def quoted(text):
    return "\n".join(f"> {line}" for line in text.split("\n"))


@pytest.mark.parametrize(
    "text",
    [
        QUESTION,
        "  Why  so loud? ",
        f"{STORY}\r\n\r\n{QUESTION}",
        "Hi-Fi mode, what is it?",
        "Hi temp warning, what does it mean?",
        "Best setting for wool?",
        "Thanks to the update, it beeps. Why?",
        "Is there any update for the firmware?",
        "What does <Menu> do when the level is <5 or >9?",
        "Warning: low oil. Can I still mow?",
        "Sent from my phone, photos do not show. Why?",
        "This message appears: E4. What is it?",
        "It fails:\n- no light\n- no sound\nWhy?",
        "Is it safe at\n> 40 degrees?",
        "Model: DW45\nDate: 4 May\nProblem: it leaks",
        "Re-pairing the remote & the R&D; port",
        "滤网怎么清洗？",
        "Which one is\nbest\nfor wool",
        "Thanks",
        " ",
        "",
    ],
)
def test_a_text_with_nothing_to_take_out_is_unchanged(text):
    assert clean_message(text) == text


@pytest.mark.parametrize(
    "ticket",
    [
        f"Hi,\n\n{BODY}\n\nThanks,\nOwner",
        f"Hello there! {BODY} Many thanks, The Owner",
        f"Dear Sir or Madam,\r\nI hope you are well.\r\n{BODY}\r\nYours faithfully\r\nAn Owner",
        f"Good morning Support Team\n{BODY}\nThanks and best regards\nManager\nExample Ltd.\n1 Any Road",
        f"{BODY}\n\nOffice Manager\nExample Ltd\nTel: +00 000 000 000\nwww.example.com",
        f"{BODY}\n-- \nowner\nexample.com",
        f"{BODY}\n\nSent from my iPhone",
        f"{BODY} Thanks! Sent from my Galaxy S9",
        f"{BODY}\n[cid:logo.png]\n\n{NOTICE}",
        f"CAUTION: This email originated from outside the company.\nHello,\n{BODY}",
        f"{STORY}\nRegards\nOwner\n{QUESTION}",
        f"{BODY}\n\n{WROTE}\n> Where is the salt tank?",
        f"{BODY}\n\nOn Mon, 4 May 2026 at 09:12, Support\n<help@example.com> wrote:\n\n> Is it plugged in?",
        f"{WROTE}\n> Where is the salt tank?\n\n{BODY}",
        f"{BODY}\n\n> Where is the salt tank?",
        f"{BODY}\n\n{HEADERS}\nSubject: Salt\n\nWhere is the salt tank?",
        f"{BODY}\n-----Original Message-----\n{HEADERS}\n\nWhere is the salt tank?",
        f"---------- Forwarded message ---------\n{HEADERS}\n\nHi,\n{BODY}\nCheers",
        f"{HEADERS}\n\n{BODY}",
        f"<html><head><style>p {{top:0}}</style></head><p>Hi,</p><p>{STORY}<br>How do I\nclean the "
        "<b>filter</b>?</p><!----><div>Regards,<br>Owner</div><blockquote>Is it on?<br>Is it?</blockquote>",
        f"{STORY}\nHow do I clean the <b>filter</b>?",
        f"Sehr geehrte Damen und Herren,\n{BODY}\nMit freundlichen Grüßen\nHausverwaltung",
        f"Bonjour,\n{BODY}\nCordialement,\nLe Client\nEnvoyé de mon iPhone",
        f"您好，{BODY}\n谢谢！",
    ],
)
def test_only_the_story_and_the_question_are_left(ticket):
    assert clean_message(ticket) == BODY
    assert clean_message(f"RE: Fwd: [External] DW45 stops\n{ticket}") == f"DW45 stops\n{BODY}"


ORIGINAL = f"Hello,\n{BODY}\nThanks,\nOwner"
ACKNOWLEDGED = f"Thank you for contacting us. What is your order number?\n\n{WROTE}\n{quoted(ORIGINAL)}"


@pytest.mark.parametrize(
    "newest", ["Any update?", "Hi,\nany news on this?\nRegards\nOwner", "That didn't help.", "See below.", ""]
)
@pytest.mark.parametrize(
    "older",
    [
        f"{WROTE}\n{quoted(ORIGINAL)}",
        f"{WROTE}\n{quoted(ACKNOWLEDGED)}",
        f"{HEADERS}\n\nAny update?\n\n{HEADERS}\n\n{ORIGINAL}",
        f"Begin forwarded message:\n\n{HEADERS}\n\n{ORIGINAL}",
    ],
)
def test_a_message_that_asks_nothing_stands_for_the_one_that_it_quotes(newest, older):
    assert clean_message(f"{newest}\n\n{older}") == BODY
    assert clean_message(f"Re: It won't run\n{newest}\n\n{older}") == f"It won't run\n{BODY}"


def test_a_new_fact_joins_the_quoted_question():
    assert clean_message(f"It is the DW45.\n\n{WROTE}\n{quoted(ACKNOWLEDGED)}") == f"{BODY}\nIt is the DW45."


def test_a_forwarded_subject_is_kept_once():
    ticket = f"Fwd: E4\nFYI\n\n{HEADERS}\nSubject: E4\n\nProblem: it beeps"
    assert clean_message(ticket) == "E4\nProblem: it beeps"


@pytest.mark.parametrize("line", ["Model: DW45", "PS the door drips", "Drum squeaks", "IT IS SMOKING"])
def test_content_below_a_signature_is_kept(line):
    assert clean_message(f"{QUESTION}\nThanks\nOwner\n\n{line}") == f"{QUESTION}\n{line}"


def test_entities_are_text():
    assert clean_message("Why won&#39;t it wash &amp; dry?") == "Why won't it wash & dry?"


def test_a_long_story_keeps_its_subject_and_its_question():
    days = [f"On day {number} we used it twice." for number in range(600)]
    cleaned = clean_message(" ".join(["DW45\n", *days[:300], QUESTION, *days[300:]]))
    assert len(cleaned) <= MAX_CLEAN_CHARACTERS
    assert cleaned.startswith("DW45") and cleaned.endswith(QUESTION)


def test_a_long_thread_keeps_the_question_at_its_far_end():
    reminders = f"Any update?\n\n{NOTICE * 20}\n\n{HEADERS}\n\n" * 30
    assert QUESTION in clean_message(reminders + ORIGINAL)


PIECES = [
    WROTE,
    HEADERS,
    NOTICE,
    QUESTION,
    "Hi,",
    "Thanks",
    "Re:",
    "> ",
    "--",
    "<p>",
    "</b>",
    "\n",
    "\n\n",
    " ",
]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=5), min_size=1), st.sampled_from([1, 1, 30]))
def test_the_result_is_bounded_and_never_empty(pieces, repeats):
    text = "".join(pieces) * repeats
    cleaned = clean_message(text)
    assert len(cleaned) <= MAX_CLEAN_CHARACTERS
    assert bool(cleaned) == bool(text)
    assert bool(cleaned.strip()) == bool(text.strip())
