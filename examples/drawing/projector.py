"""Landscape, small type, two columns, parts named in the drawing, tinted notes and unruled tables."""

from drawing import pictures
from drawing.booklet import Booklet
from drawing.style import Style

STYLE = Style(
    page_size=(595, 420),
    margin=34,
    body_font="helv",
    bold_font="hebo",
    body_size=8.5,
    accent=(0.78, 0.3, 0.05),
    tint=(1, 0.93, 0.85),
    chapters="plain",
    warnings="tint",
    tables="unruled",
    step_format="{}",
)


def draw() -> Booklet:
    book = Booklet("ovelune_p2", "Ovelune P2", STYLE)
    book.cover("Portable LED projector", pictures.projector_front)
    for chapter in (_connections, _picture, _wireless, _support):
        chapter(book)
    book.ask("unanswerable", "Which 3D glasses work with this projector?")
    book.ask("unanswerable", "How many years is the warranty?")
    return book


def _connections(book: Booklet) -> None:
    left, right = book.chapter("Get started", columns=2)
    left.heading("Rear panel")
    figure = left.figure(pictures.projector_rear, "product_image")
    left.heading("In the box")
    left.bullets("Projector and lens cap", "Power adapter", "Remote control with two AAA batteries")
    right.heading("Switch on")
    right.steps(
        "Take off the lens cap.",
        "Connect the power adapter to DC in and to a wall socket.",
        "Hold the power button for 2 seconds, until its light turns white.",
        "Choose your language with the remote control.",
    )
    right.notice(
        "Warning", "Do not look into the lens while the projector is on. The beam can injure your eyes."
    )
    right.heading("Run on the battery")
    battery = right.paragraph(
        "A full charge plays video for 2.5 hours in Eco mode, or 1.5 hours in Bright mode. The projector "
        "dims by itself when 10 % is left."
    )
    book.ask(
        "figure",
        "Where do I plug in my headphones?",
        "On the rear panel, between the USB port and the reset pinhole.",
        [figure],
    )
    book.ask(
        "fact",
        "How long does the battery last?",
        "2.5 hours in Eco mode, or 1.5 hours in Bright mode.",
        [battery],
        ["2.5 hours"],
    )


def _picture(book: Booklet) -> None:
    left, right = book.chapter("Set up the picture", columns=2)
    left.heading("Choose a distance")
    left.figure(pictures.projector_throw)
    sizes = left.table(
        (1, 1, 1),
        "Screen size | Throw distance | Picture width",
        "40 in | 1.06 m | 89 cm",
        "60 in | 1.59 m | 133 cm",
        "80 in | 2.13 m | 177 cm",
        "100 in | 2.66 m | 221 cm",
    )
    right.heading("Focus")
    right.paragraph(
        "The projector focuses each time it is moved. If the picture stays soft, hold the Focus key and "
        "adjust it with the up and down keys."
    )
    right.heading("Square the picture")
    right.paragraph("A tilted projector throws a picture that is wider at the top or the bottom.")
    keystone = right.steps(
        "Open Settings > Picture > Keystone.",
        "Select Four corners.",
        "Move each corner with the arrow keys until the edges are straight.",
        "Press Back to save.",
    )
    right.notice("Tip", "For a ceiling mount, turn the picture over in Settings > Picture > Orientation.")
    book.ask(
        "table",
        "How far from the wall does it need to be for a 100 inch picture?",
        "2.66 m.",
        [sizes["100 in"]],
        ["2.66 m"],
    )
    book.ask(
        "procedure",
        "The image is wider at the top than the bottom, how do I fix that?",
        "Open Settings > Picture > Keystone, select Four corners, move each corner until the edges are "
        "straight and press Back.",
        [keystone],
        ["Keystone", "Four corners"],
    )


def _wireless(book: Booklet) -> None:
    left, right = book.chapter("Connect and update", columns=2)
    left.heading("Mirror a phone")
    left.steps(
        "Join the projector and the phone to the same Wi-Fi network.",
        "Press Source and select Mirror.",
        "Open screen casting on the phone and tap Ovelune P2.",
    )
    left.notice("Note", "Some streaming apps block mirroring. Use an HDMI cable for those.")
    left.heading("Pair a Bluetooth speaker")
    speaker = left.steps(
        "Put the speaker into pairing mode.",
        "Open Settings > Sound > Bluetooth and select Search.",
        "Select the speaker in the list. The built-in speaker turns off.",
    )
    left.heading("Update the firmware")
    start = left.steps(
        "Format a USB stick as FAT32.",
        "Copy the file update.bin to its top folder.",
        "Connect the power adapter, then insert the stick.",
    )
    end = right.steps(
        "Open Settings > System > Update and select From USB.",
        "Wait until the projector has restarted twice.",
        first=4,
    )
    caution = right.notice(
        "Caution", "Do not unplug the projector during an update, or it may not start again."
    )
    right.heading("Restore the factory settings")
    reset = right.paragraph(
        "With the projector on, press a paper clip into the reset pinhole for 8 seconds. This erases saved "
        "networks, paired devices and picture settings."
    )
    book.ask(
        "procedure",
        "Can I play the sound through my Bluetooth speaker?",
        "Yes. Put the speaker into pairing mode, open Settings > Sound > Bluetooth, select Search and then "
        "the speaker.",
        [speaker],
        ["pairing mode", "Search"],
    )
    book.ask(
        "procedure",
        "How do I install new firmware?",
        "Copy update.bin to a FAT32 USB stick, connect the power, insert the stick, choose Settings > "
        "System > Update > From USB and wait for two restarts.",
        [start, end, caution],
        ["FAT32", "From USB"],
    )
    book.ask(
        "fact",
        "How do I wipe everything before I sell it?",
        "With the projector on, press a paper clip into the reset pinhole for 8 seconds.",
        [reset],
        ["8 seconds"],
    )


def _support(book: Booklet) -> None:
    left, right = book.chapter("Support", columns=2)
    left.heading("Solve a problem")
    problems = left.table(
        (2, 3),
        "Symptom | Try this",
        "No signal | Press Source and select the port that your player is plugged into.",
        "It turns itself off | Clear the air vents and let it cool for 15 minutes.",
        "The remote does nothing | Replace its batteries and point it at the rear panel.",
    )
    left.heading("Clean the lens")
    left.paragraph(
        "Switch off and blow away loose dust. Wipe the lens with a dry microfibre cloth. Liquids damage its "
        "coating."
    )
    right.heading("Specifications")
    right.table(
        (1, 1),
        "Item | Specification",
        "Resolution | 1920 × 1080",
        "Brightness | 450 lumens",
        "Light source life | 25,000 hours",
        "Speaker | 2 × 4 W",
        "Operating temperature | 5 to 35 °C",
        "Weight | 1.1 kg",
    )
    book.ask(
        "table",
        "Why does the projector keep turning itself off?",
        "Clear the air vents and let it cool for 15 minutes.",
        [problems["It turns itself off"]],
        ["air vents"],
    )
