"""A5, serif, one column, captioned figures, barred warnings and tables with horizontal rules only."""

from drawing import pictures
from drawing.booklet import Booklet
from drawing.style import Style

STYLE = Style(
    page_size=(420, 595),
    margin=40,
    body_font="tiro",
    bold_font="tibo",
    body_size=10,
    accent=(0.16, 0.42, 0.2),
    tint=(0.88, 0.95, 0.86),
    chapters="underline",
    warnings="bar",
    tables="rules",
    step_format="{})",
)


def draw() -> Booklet:
    book = Booklet("tarnwick_rm300", "Tarnwick RM300 / RM500", STYLE)
    book.cover("Robotic lawn mower", pictures.mower_side)
    for chapter in (_overview, _installation, _mowing, _maintenance, _data):
        chapter(book)
    book.ask("unanswerable", "How much does a replacement battery cost?")
    return book


def _overview(book: Booklet) -> None:
    (page,) = book.chapter("1 Your mower")
    page.heading("1.1 Parts and controls")
    page.paragraph(
        "The mower works inside a loop of boundary wire and returns to its charging station by itself. It "
        "cuts a little at a time, so there are no clippings to collect."
    )
    figure = page.figure(pictures.mower_parts, "product_image", "Figure 1. The mower from the left")
    legend = page.entries("ABCD", ["STOP button", "Cutting height dial", "Charging contacts", "Blade disc"])
    page.heading("1.2 Safe use")
    page.notice(
        "DANGER",
        "The blades turn for 2 seconds after the mower stops. Never reach beneath it while it is switched "
        "on.",
    )
    page.bullets(
        "Keep children and pets off the lawn while the mower is working.",
        "Clear away stones, toys and hoses first.",
        "Mow in daylight only, to protect hedgehogs and other animals that feed at night.",
    )
    book.ask(
        "figure",
        "Where are the charging contacts on the mower?",
        "They are on the nose of the mower, above the front wheel.",
        [figure, legend[2]],
    )


def _installation(book: Booklet) -> None:
    (page,) = book.chapter("2 Installation")
    page.heading("2.1 Placing the charging station")
    station = page.paragraph(
        "Choose level ground in the shade, within 10 m of an outdoor socket. Leave 2 m of straight wire in "
        "front of the station so that the mower can dock."
    )
    page.heading("2.2 Laying the boundary wire")
    steps = page.steps(
        "Push one end of the wire into the red terminal of the station.",
        "Lay the wire around the lawn, 35 cm from walls and 10 cm from level paths.",
        "Fix it to the ground with a peg every 75 cm.",
        "Cut the wire to length and push the end into the black terminal.",
        "Plug in the station. A steady green light shows that the loop is closed.",
    )
    figure = page.figure(pictures.mower_wire, caption="Figure 2. The boundary wire around a lawn")
    page.notice(
        "NOTICE",
        "Fence off ponds and steep drops. The wire alone may not stop a mower that slides on wet grass.",
    )
    book.ask(
        "procedure",
        "How do I put down the boundary wire?",
        "Start at the red terminal, lay the wire 35 cm from walls and 10 cm from paths, peg it every 75 cm, "
        "end at the black terminal and plug in the station.",
        [steps, figure],
        ["red terminal", "75 cm", "black terminal"],
    )
    book.ask(
        "fact",
        "What is a good spot for the charging station?",
        "Level ground in the shade, within 10 m of an outdoor socket, with 2 m of straight wire in front.",
        [station],
        ["level ground", "10 m"],
    )


def _mowing(book: Booklet) -> None:
    (page,) = book.chapter("3 Mowing")
    page.heading("3.1 Setting the cutting height")
    page.paragraph(
        "Press STOP and turn the dial to a height between 20 and 60 mm. Start at 60 mm and go down by 5 mm "
        "a week."
    )
    page.heading("3.2 Setting a schedule")
    page.steps(
        "Press MENU and choose Schedule.",
        "Choose a day with the arrow keys and press OK.",
        "Enter the start time and the number of hours.",
        "Press START and close the cover.",
    )
    page.heading("3.3 Changing the PIN")
    pin = page.steps(
        "Press MENU and choose Security, then Change PIN.",
        "Enter the present code. It is 1111 on a new mower.",
        "Enter the new four-digit code twice and press OK.",
    )
    page.notice("NOTICE", "After five wrong codes the keypad is locked for one hour.")
    page.heading("3.4 Rain")
    rain = page.paragraph(
        "When the rain sensor gets wet, the mower returns to the station. It sets off again 3 hours after "
        "the sensor has dried."
    )
    book.ask(
        "procedure",
        "How can I set a different PIN code?",
        "Choose Security, then Change PIN in the menu, enter the present code, then the new four-digit code "
        "twice, and press OK.",
        [pin],
        ["Change PIN", "twice"],
    )
    book.ask(
        "fact",
        "Will it keep mowing when it rains?",
        "No. It returns to the station and sets off again 3 hours after the sensor has dried.",
        [rain],
        ["returns to the station"],
    )


def _maintenance(book: Booklet) -> None:
    (page,) = book.chapter("4 Maintenance")
    page.heading("4.1 Replacing the blades")
    page.paragraph(
        "Blunt blades tear the grass and leave its tips brown. Replace them every 8 weeks in the growing "
        "season."
    )
    danger = page.notice(
        "DANGER", "Switch off the mower and put on heavy gloves before you touch the blades."
    )
    steps = page.steps(
        "Lay the mower upside down on a soft surface.",
        "Remove the three screws with a cross-head screwdriver.",
        "Fit three new blades with new screws, and tighten them to 1.5 Nm.",
        "Check that each blade swings freely.",
    )
    figure = page.figure(pictures.mower_blades, caption="Figure 3. The blade disc from below")
    page.heading("4.2 Winter storage")
    winter = page.paragraph(
        "Charge the battery fully, switch off and brush the underside clean. Keep the mower in a dry, "
        "frost-free room. The wire can stay in the ground."
    )
    book.ask(
        "procedure",
        "How do I change the blades?",
        "Switch off and wear gloves. Turn the mower over, remove the three screws, fit new blades and "
        "screws at 1.5 Nm, and check that they swing freely.",
        [danger, steps, figure],
        ["three screws", "1.5 Nm"],
    )
    book.ask(
        "fact",
        "What should I do with the mower over the winter?",
        "Charge it fully, switch it off, clean it and keep it in a dry, frost-free room.",
        [winter],
        ["frost-free"],
    )


def _data(book: Booklet) -> None:
    (page,) = book.chapter("5 Reference")
    page.heading("5.1 Specifications")
    data = page.table(
        (2, 1, 1),
        "Model | RM300 | RM500",
        "Largest lawn | 300 m² | 500 m²",
        "Steepest slope | 25 % | 35 %",
        "Mowing time on one charge | 60 min | 90 min",
        "Charging time | 75 min | 100 min",
        "Weight | 7.4 kg | 8.1 kg",
    )
    page.heading("5.2 The light on the charging station")
    lights = page.table(
        (1.1, 1.6, 2),
        "Light | Meaning | Action",
        "Steady green | The loop is closed | None.",
        "Flashing green | The mower is charging | None.",
        "Flashing blue | The boundary wire is broken | Find the break and join it with a waterproof "
        "connector.",
        "Steady red | The station is too hot | Move it into the shade.",
    )
    book.ask(
        "table",
        "How steep a hill can the RM500 manage?",
        "The RM500 climbs slopes of up to 35 %.",
        [data["Steepest slope"]],
        ["35 %"],
    )
    book.ask(
        "table",
        "Why is the base blinking blue?",
        "The boundary wire is broken. Find the break and join it with a waterproof connector.",
        [lights["Flashing blue"]],
        ["wire is broken"],
    )
