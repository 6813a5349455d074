"""Square, sans serif, two columns, banded chapter titles, framed warnings and fully ruled tables."""

from drawing import pictures
from drawing.booklet import Booklet
from drawing.style import Style

STYLE = Style(
    page_size=(595, 595),
    margin=48,
    body_font="helv",
    bold_font="hebo",
    body_size=10.5,
    accent=(0.07, 0.3, 0.55),
    tint=(0.87, 0.92, 0.97),
    chapters="band",
    warnings="frame",
    tables="grid",
    step_format="{}.",
)


def draw() -> Booklet:
    book = Booklet("kitchen/quellmar_dw45", "Quellmar DW45", STYLE)
    book.cover("Slimline dishwasher", pictures.dishwasher_inside)
    for chapter in (_overview, _daily_use, _programmes, _care, _troubleshooting):
        chapter(book)
    book.ask("unanswerable", "How do I connect the dishwasher to my Wi-Fi?")
    return book


def _overview(book: Booklet) -> None:
    left, right = book.chapter("Safety and overview", columns=2)
    left.heading("Safety instructions")
    left.paragraph(
        "This appliance is made for washing household dishes indoors. Keep this manual for later owners."
    )
    left.notice(
        "WARNING",
        "Dishwasher detergent is strongly alkaline. Keep children away from the open door, where some may "
        "remain.",
    )
    left.bullets(
        "Plug the appliance into an earthed socket. Do not use an extension lead.",
        "Load knives with their points down, or lay them flat in the upper basket.",
        "Do not sit or stand on the open door.",
        "Turn off the tap before you leave home for more than a week.",
    )
    left.heading("Unsuitable items")
    unsuitable = left.paragraph(
        "Wash wooden boards, cast iron, pewter and lead crystal by hand. Heat and detergent crack wood and "
        "leave metal and crystal dull."
    )
    right.heading("Parts of the appliance")
    figure = right.figure(pictures.dishwasher_parts, "product_image")
    legend = right.entries(
        "123456",
        [
            "Upper basket",
            "Upper spray arm",
            "Salt reservoir",
            "Filter",
            "Detergent dispenser",
            "Rinse aid reservoir",
        ],
    )
    book.ask(
        "fact",
        "Can my wooden chopping board go in?",
        "No. Wash wooden boards by hand, because heat and detergent crack them.",
        [unsuitable],
        ["by hand"],
    )
    book.ask(
        "figure",
        "Where is the rinse aid reservoir?",
        "It is on the inside of the door, to the right of the detergent dispenser.",
        [figure, legend[5]],
    )


def _daily_use(book: Booklet) -> None:
    left, right = book.chapter("Daily use", columns=2)
    left.heading("Adding salt")
    left.paragraph("Salt keeps the water softener working. Refill it when the salt light comes on.")
    salt = left.steps(
        "Pull out the lower basket and unscrew the cap of the salt reservoir.",
        "Before the first use only, fill the reservoir with water.",
        "Pour in 1 kg of dishwasher salt through the funnel.",
        "Wipe the thread clean and screw the cap back on.",
        "Run the Rinse programme at once, so that spilt salt cannot corrode the tub.",
    )
    caution = left.notice("CAUTION", "Never use table salt. Its additives block the softener.")
    left.heading("Adding detergent")
    left.paragraph(
        "Put one tablet or 15 g of powder into the dry dispenser and slide the lid until it clicks. For "
        "baked-on food, add 5 g on top of the lid."
    )
    right.heading("Starting a programme")
    right.steps(
        "Check that both spray arms turn freely.",
        "Close the door and press On/Off.",
        "Press P until the light of the programme you want comes on.",
        "Press Start. The display shows the time that remains.",
    )
    right.heading("Delaying the start")
    right.paragraph(
        "Before you press Start, press Timer once for each hour of delay. The longest delay is 19 hours."
    )
    right.heading("Child lock")
    lock = right.paragraph(
        "Hold P and Timer together for 3 seconds to lock or unlock the buttons. The display shows CL while "
        "they are locked. The door can still be opened."
    )
    book.ask(
        "procedure",
        "The salt light is on, how do I top it up?",
        "Unscrew the reservoir cap under the lower basket, pour in 1 kg of dishwasher salt, wipe the "
        "thread, close it and run the Rinse programme. Never use table salt.",
        [salt, caution],
        ["1 kg", "Rinse programme"],
    )
    book.ask(
        "fact",
        "It shows CL and the buttons do nothing. How do I unlock them?",
        "Hold P and Timer together for 3 seconds.",
        [lock],
        ["P and Timer", "3 seconds"],
    )


def _programmes(book: Booklet) -> None:
    (page,) = book.chapter("Programmes and technical data")
    page.heading("Programme table")
    page.paragraph("Times and consumption vary with the load and with the temperature of the mains water.")
    rows = page.table(
        (2.2, 4, 2.4, 1.8, 1.6, 1.9),
        "Programme | Use for | Temperature | Duration | Water | Energy",
        "Eco | Everyday dishes with normal soiling | 50 °C | 215 min | 8.5 l | 0.65 kWh",
        "Intensive | Pots and pans with baked-on food | 70 °C | 160 min | 14 l | 1.35 kWh",
        "Glass | Delicate glasses and china | 40 °C | 95 min | 11 l | 0.7 kWh",
        "Quick | Lightly soiled dishes, without drying | 45 °C | 30 min | 9 l | 0.6 kWh",
        "Rinse | Dishes to be washed later | Cold | 12 min | 3.5 l | 0.02 kWh",
    )
    page.heading("Technical data")
    data = page.table(
        (1, 1),
        "Property | Value",
        "Capacity | 10 place settings",
        "Height × width × depth | 845 × 448 × 600 mm",
        "Supply | 220–240 V, 50 Hz, 10 A",
        "Water pressure | 0.5–10 bar",
        "Noise level | 44 dB(A)",
    )
    book.ask(
        "table",
        "How long does the eco wash take?",
        "The Eco programme takes 215 minutes.",
        [rows["Eco"]],
        ["215 min"],
    )
    book.ask("table", "How loud is it?", "Its noise level is 44 dB(A).", [data["Noise level"]], ["44 dB"])


def _care(book: Booklet) -> None:
    left, right = book.chapter("Care and cleaning", columns=2)
    left.heading("Cleaning the filter")
    left.paragraph("A blocked filter leaves grit on the dishes. Check it once a week.")
    warning = left.notice("WARNING", "Broken glass collects in the filter. Wear gloves.")
    steps = left.steps(
        "Turn the filter cup anticlockwise and lift it out.",
        "Take out the flat sieve.",
        "Scrub both parts under running water with a soft brush.",
        "Refit the sieve, then turn the cup clockwise until the arrows meet.",
    )
    figure = left.figure(pictures.dishwasher_filter)
    right.heading("Cleaning the spray arms")
    arms = right.steps(
        "Pull the lower arm straight up to release it.",
        "Undo the nut beneath the upper basket and take off the upper arm.",
        "Clear the nozzles with a toothpick and rinse both arms.",
        "Refit the arms and check that they spin.",
    )
    right.heading("Door and seal")
    right.paragraph(
        "Wipe the door seal monthly with a damp cloth. Do not use solvents or scouring pads on the front "
        "panel."
    )
    right.heading("Frost protection")
    right.paragraph(
        "If the room may freeze, turn off the tap, disconnect the inlet hose and sponge the water out of "
        "the sump."
    )
    book.ask(
        "procedure",
        "How do I clean the filter?",
        "Wearing gloves, turn the filter cup anticlockwise and lift it out, take out the flat sieve, scrub "
        "both under running water, and refit them until the arrows meet.",
        [warning, steps, figure],
        ["anticlockwise", "running water", "arrows meet"],
    )
    book.ask(
        "procedure",
        "The holes in the spray arms are clogged, what should I do?",
        "Take off both arms, clear the nozzles with a toothpick, rinse them and refit them.",
        [arms],
        ["toothpick"],
    )


def _troubleshooting(book: Booklet) -> None:
    (page,) = book.chapter("Troubleshooting")
    page.heading("Error codes")
    codes = page.table(
        (1, 3, 5),
        "Code | Meaning | What to do",
        "E1 | No water is coming in | Open the tap fully and straighten the inlet hose.",
        "E2 | The water does not drain | Clean the filter and check the drain hose for kinks.",
        "E4 | Water has leaked into the base | Turn off the tap, unplug the appliance and call for service.",
        "E7 | The heater is faulty | Switch off for 10 minutes. If the code returns, call for service.",
    )
    page.heading("Poor results")
    page.table(
        (3, 3, 4),
        "Problem | Likely cause | Remedy",
        "White film on glasses | The softener has no salt | Refill the salt reservoir.",
        "Dishes are still wet | Too little rinse aid | Turn the rinse aid dial up by one step.",
        "The tablet has not dissolved | A plate blocks the dispenser | Keep tall items away from the door.",
    )
    book.ask(
        "table",
        "What does E4 mean?",
        "Water has leaked into the base. Turn off the tap, unplug the appliance and call for service.",
        [codes["E4"]],
        ["leaked into the base"],
    )
