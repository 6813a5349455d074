"""The drawings of the three manuals."""

import math

from drawing.sketch import Sketch
from drawing.style import GREY, PALE, WHITE


def dishwasher_inside(s: Sketch) -> None:
    s.box(45, 0, 195, 180, PALE, corner=4)
    s.box(53, 22, 187, 172, WHITE)
    for x in (120, 140, 160, 178):
        s.oval(x, 11, 4, fill=WHITE)
    for top in (36, 100):
        s.box(60, top, 180, top + 30)
        for x in range(68, 180, 8):
            s.line((x, top + 8), (x, top + 30))
        s.oval(120, top + 40, 46, 3, fill=PALE)
    s.oval(120, 160, 16, 7, fill=GREY)
    s.oval(75, 160, 10, 5, fill=PALE)
    s.line((45, 180), (195, 180), (218, 222), (22, 222), fill=PALE)
    s.box(85, 192, 125, 208, WHITE, corner=2)
    s.oval(148, 200, 10, 7, fill=WHITE)


def dishwasher_parts(s: Sketch) -> None:
    dishwasher_inside(s)
    s.callout("1", (222, 45), (176, 48))
    s.callout("2", (18, 76), (78, 76))
    s.callout("3", (18, 150), (72, 160))
    s.callout("4", (222, 150), (130, 160))
    s.callout("5", (10, 195), (92, 200))
    s.callout("6", (230, 192), (152, 200))


def dishwasher_filter(s: Sketch) -> None:
    s.oval(120, 118, 80, 18, fill=PALE)
    s.oval(120, 118, 24, 7, fill=WHITE)
    s.box(98, 44, 142, 96, WHITE)
    for x in range(102, 142, 4):
        s.line((x, 50), (x, 92))
    s.oval(120, 44, 26, 8, fill=PALE)
    s.arrow((155, 30), (140, 20), (120, 17), (100, 20), (85, 30))
    s.arrow((165, 92), (165, 48))
    s.label("Filter cup", (45, 48), (98, 72))
    s.label("Flat sieve", (205, 84), (180, 115))


def mower_side(s: Sketch) -> None:
    s.line((30, 88), (38, 58), (90, 36), (175, 30), (208, 50), (210, 88), fill=PALE)
    s.box(140, 22, 168, 32, s.style.accent, corner=3)
    s.oval(108, 33, 12, 4, fill=WHITE)
    s.box(30, 66, 46, 74, GREY)
    s.box(85, 90, 135, 95, GREY)
    s.oval(60, 96, 12, fill=WHITE)
    s.oval(175, 80, 28, fill=GREY)
    s.oval(175, 80, 18, fill=WHITE)
    for turn in range(8):
        s.line((175, 80), (175 + 18 * math.cos(turn * math.pi / 4), 80 + 18 * math.sin(turn * math.pi / 4)))


def mower_parts(s: Sketch) -> None:
    mower_side(s)
    s.callout("A", (190, 8), (158, 25))
    s.callout("B", (85, 10), (106, 32))
    s.callout("C", (10, 48), (36, 69))
    s.callout("D", (110, 118), (110, 94))


def mower_wire(s: Sketch) -> None:
    s.box(10, 0, 230, 96, s.style.tint)
    s.box(10, 0, 230, 9, GREY)
    s.oval(175, 58, 20, 13, fill=WHITE)
    s.text(175, 58, "Pond")
    s.line((24, 70), (24, 30), (216, 30), (216, 86), (24, 86), (24, 70), dashed=True)
    s.box(14, 52, 34, 70, s.style.accent)
    s.text(70, 61, "Charging station")
    s.arrow((110, 30), (110, 10))
    s.text(136, 20, "35 cm")


def mower_blades(s: Sketch) -> None:
    s.oval(120, 50, 38, fill=PALE)
    s.oval(120, 50, 7, fill=WHITE)
    for angle in (math.pi / 2, 7 * math.pi / 6, 11 * math.pi / 6):
        dx, dy = math.cos(angle), math.sin(angle)
        corners = [(26, -5), (52, -5), (52, 5), (26, 5)]
        s.line(*((120 + r * dx - t * dy, 50 + r * dy + t * dx) for r, t in corners), fill=WHITE)
        s.oval(120 + 31 * dx, 50 + 31 * dy, 3, fill=GREY)
    s.label("Blade", (200, 8), (162, 26))
    s.label("Screw", (45, 70), (93, 35))


def projector_front(s: Sketch) -> None:
    s.line((30, 40), (60, 10), (190, 10), (210, 40), fill=WHITE)
    s.box(30, 40, 210, 100, PALE, corner=6)
    for radius, fill in ((24, GREY), (17, WHITE), (9, s.style.accent)):
        s.oval(165, 70, radius, fill=fill)
    for y in range(52, 92, 6):
        s.line((44, y), (105, y))
    for x in (48, 176):
        s.box(x, 100, x + 16, 106, GREY)


def projector_rear(s: Sketch) -> None:
    s.box(10, 30, 230, 90, PALE, corner=6)
    for x in (28, 66):
        s.line((x, 54), (x + 26, 54), (x + 26, 61), (x + 22, 65), (x + 4, 65), (x, 61), fill=WHITE)
    s.box(108, 55, 128, 64, WHITE)
    s.oval(152, 60, 4, fill=WHITE)
    s.oval(176, 60, 1.5, fill=GREY)
    s.oval(206, 60, 7, fill=WHITE)
    s.label("HDMI 1", (36, 10), (41, 54))
    s.label("HDMI 2 (ARC)", (76, 110), (79, 65))
    s.label("USB", (118, 10), (118, 55))
    s.label("Headphones", (152, 110), (152, 64))
    s.label("Reset pinhole", (176, 10), (176, 58))
    s.label("DC in", (212, 110), (206, 67))


def projector_throw(s: Sketch) -> None:
    s.line((58, 76), (205, 4), (205, 80), fill=s.style.tint)
    s.box(205, 0, 210, 84, GREY)
    s.box(20, 68, 58, 86, PALE, corner=3)
    s.arrow((130, 96), (58, 96))
    s.arrow((130, 96), (205, 96))
    s.text(130, 106, "Throw distance")
