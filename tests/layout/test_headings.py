"""Headings, and what is not content: page furniture and tables of contents."""

from manualqa.schemas.regions import Label, Role
from tests.layout.sheets import BLACK, SENTENCE, WHITE, Sheet, find, regions_of, texts

TOPICS = ["Unpacking", "Charging", "Pairing", "Cleaning", "Storage"]


def test_type_gives_the_levels_and_sections_cross_pages(document, sheet):
    sheet.heading(50, 120, "Care", size=18)
    sheet.heading(50, 150, "Filter", size=13)
    sheet.text(50, 170, SENTENCE)
    sheet.heading(50, 190, "Every week", size=10)
    sheet.text(50, 202, "Rinse the filter under a tap.")
    second = Sheet(document)
    second.text(50, 120, "Let it dry in the open air.")
    second.heading(50, 150, "Hose", size=13)
    second.text(50, 170, "RegionFeatures for cracks.")
    regions = regions_of(document)
    rinse, dry, cracks = (find(regions, word) for word in ("Rinse", "Let it dry", "cracks"))
    assert rinse.headings == dry.headings == ("Care", "Filter", "Every week")
    assert cracks.headings == find(regions, "Hose").headings == ("Care", "Hose")
    assert rinse.section == dry.section != cracks.section
    assert find(regions, "Hose").label is Label.TITLE


def test_bookmarks_find_and_nest_headings_that_type_does_not_show(document, sheet):
    for y, title in ((120, "Batteries"), (220, "Disposal"), (320, "Warranty")):
        sheet.text(50, y, title)
        sheet.text(50, y + 25, f"All about {title.lower()} is said here.")
    document.set_toc([[1, "Batteries", 1], [2, "Disposal", 1], [1, "Warranty", 1]])
    regions = regions_of(document)
    assert find(regions, "about disposal").headings == ("Batteries", "Disposal")
    assert find(regions, "about warranty").headings == ("Warranty",)


def test_numbering_nests_headings_of_one_size(document, sheet):
    for y, title in ((120, "2 Setup"), (200, "2.1 Water"), (280, "2.2 Power"), (360, "3 Use")):
        sheet.heading(50, y, title)
        sheet.text(50, y + 20, SENTENCE)
    paths = [region.headings for region in regions_of(document) if region.role is Role.HEADING]
    assert paths == [("2 Setup",), ("2 Setup", "2.1 Water"), ("2 Setup", "2.2 Power"), ("3 Use",)]


def test_bold_sentences_and_steps_are_not_headings_but_a_line_on_a_bar_is(document, sheet):
    sheet.fill((48, 108, 400, 124), BLACK)
    sheet.text(50, 120, "First use", color=WHITE)
    sheet.text(50, 150, SENTENCE, SENTENCE)
    sheet.heading(50, 200, "Never open the case.", size=10)
    sheet.heading(50, 230, "1. Plug it in", size=10)
    sheet.text(62, 245, "The lamp lights up.")
    assert texts(regions_of(document), Role.HEADING) == ["First use"]


def test_a_bold_symptom_heads_its_remedies(document, sheet):
    for y, symptom in ((150, "There is no sound."), (220, "The picture is dark.")):
        sheet.heading(50, y, symptom, size=10)
        sheet.item(50, y + 15, "-", SENTENCE)
    assert regions_of(document)[-1].headings == ("The picture is dark.",)


def test_running_lines_page_numbers_tabs_and_printers_marks_are_dropped(document):
    for number, topic in enumerate(TOPICS, 1):
        sheet = Sheet(document)
        sheet.text(50, 45, "Getting started" if number < 5 else "Care", size=8)
        sheet.text(50, 660, f"Mixer 3000 guide, page {number + 2} of 9", size=8)
        sheet.text(440, 660, f"- {number} -", size=8)
        sheet.fill((474, 200, 500, 280), BLACK)
        sheet.text(490, 260, "English", rotate=90, color=WHITE)
        sheet.drawing((240, 4, 260, 24))
        sheet.photo((360, 30, 440, 60))
        sheet.text(50, 80, f"{topic} takes {number} minutes.")
    assert texts(regions_of(document)) == [f"{topic} takes {n} minutes." for n, topic in enumerate(TOPICS, 1)]


def test_a_running_header_set_as_a_title_opens_its_chapter_once(document):
    for chapter, topic in zip(["SETUP"] * 3 + ["CARE"] * 2, TOPICS, strict=True):
        sheet = Sheet(document)
        sheet.heading(200, 45, chapter, size=12)
        sheet.heading(50, 120, topic)
        sheet.text(50, 140, SENTENCE)
    regions = regions_of(document)
    assert texts(regions, Role.HEADING) == ["SETUP", *TOPICS[:3], "CARE", *TOPICS[3:]]
    assert regions[-1].headings == ("CARE", "Storage")


def test_short_pages_that_differ_only_in_a_number_keep_their_text(document):
    for number in range(1, 7):
        sheet = Sheet(document)
        sheet.heading(50, 60, f"Error {number}", size=16)
        sheet.text(50, 85, f"Hold the button for {number} seconds.")
    regions = regions_of(document)
    assert len(regions) == 12
    assert find(regions, "for 4 seconds").headings == ("Error 4",)


def test_contents_and_indexes_are_marked_but_a_dotted_specification_is_not(document):
    listed = [f"{topic} {'.' * 30} {page}" for page, topic in enumerate(TOPICS, 3)]
    indexed = [f"{topic.lower()}, {7 - rank}" for rank, topic in enumerate(sorted(TOPICS))]
    specified = [
        f"{name} {'.' * 30} {value}"
        for name, value in (("Speeds", 5), ("Blades", 2), ("Programs", 9), ("Jugs", 1))
    ]
    for title, lines in (("Overview", listed), ("Index", indexed), ("Data", specified)):
        sheet = Sheet(document)
        sheet.heading(50, 120, title)
        for index, line in enumerate(lines):
            sheet.text(50, 150 + 20 * index, line)
    regions = regions_of(document)
    assert {region.role for region in regions if region.page < 3} == {Role.CONTENTS}
    assert texts(regions, Role.PARAGRAPH) == ["Speeds … 5", "Blades … 2", "Programs … 9", "Jugs … 1"]


def test_the_last_entry_of_a_bold_list_heads_nothing_and_leaves_its_procedure_whole(document, sheet):
    sheet.text(50, 100, "1. Open the menu with the button at the front of the oven.")
    sheet.text(50, 120, "2. Choose one of these kinds of heat:")
    sheet.text(65, 140, "· Fan", font="hebo")
    sheet.text(65, 160, "· Top grill", font="hebo")
    sheet.text(65, 180, "The lamp comes on, and stays on while the oven is heating up.")
    sheet.text(50, 200, "3. Press the start button, and wait until the lamp goes out.")
    regions = regions_of(document)
    assert find(regions, "Top grill").role is Role.ITEM
    assert find(regions, "Open the menu").unit == find(regions, "start button").unit
