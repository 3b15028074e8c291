from itertools import combinations

from playwright.sync_api import expect

from tabletop.referee import moves
from tabletop.rules import Bid


def test_no_seat_covers_another_or_the_bid_at_any_size(served, visit, session):
    def overlap(a, b):
        return a["left"] < b["right"] and b["left"] < a["right"] and a["top"] < b["bottom"] and b["top"] < a["bottom"]

    session.prefer(aid=True)
    page = visit(served)
    for seats in (4, 6):
        session.do(moves.Start(tuple(f"Maximiliana de la Cruz {seat}" for seat in range(seats))))
        session.do(moves.PlaceBid(Bid(12, 5)))
        expect(page.locator(".seat")).to_have_count(seats)
        expect(page.locator(".standing")).to_be_visible()
        for width, height in ((320, 568), (390, 664), (390, 750), (820, 1100), (1280, 720)):
            page.set_viewport_size({"width": width, "height": height})
            boxes = page.locator(".seat, .middle .bid, .middle .who, .facts span").evaluate_all(
                "parts => parts.map((part) => [part.className, part.getBoundingClientRect().toJSON()])"
            )
            clashes = [(a, b) for a, b in combinations(boxes, 2) if "seat" in a[0] + b[0] and overlap(a[1], b[1])]
            assert [(a[0], b[0]) for a, b in clashes] == [], (seats, width, height)
            assert page.evaluate("document.documentElement.scrollWidth") <= width
