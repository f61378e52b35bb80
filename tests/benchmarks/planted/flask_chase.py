"""A model-written test of a real bug: Flask 3.1.0 signs sessions with a fallback key."""

import logging
from datetime import timedelta

from flask import Flask, abort, g, request, session


def test_reader_stays_signed_in():
    app = Flask("library")
    app.secret_key = "autumn"
    app.config["SECRET_KEY_FALLBACKS"] = ["summer"]
    app.config["SESSION_COOKIE_NAME"] = "card"
    app.permanent_session_lifetime = timedelta(days=14)
    logging.getLogger("werkzeug").setLevel(logging.INFO)
    shelf = {"emma": 2, "ulysses": 1, "walden": 0}
    statuses = []

    @app.before_request
    def find_reader():
        g.reader = session.get("reader")

    @app.after_request
    def note_status(response):
        statuses.append(response.status_code)
        return response

    @app.route("/hours")
    def hours():
        return "9 to 5"

    @app.route("/books/<title>")
    def book(title):
        if title not in shelf:
            abort(404)
        return {"copies": shelf[title]}

    @app.route("/desk", methods=["PUT"])
    def sign_in():
        session["reader"] = request.json["name"]
        return {}, 201

    @app.route("/holds/<title>", methods=["POST"])
    def hold(title):
        session["holds"] = [*session.get("holds", []), title]
        return session["holds"]

    @app.route("/account")
    def account():
        return {"reader": session.get("reader")}

    browser = app.test_client()
    assert browser.get("/hours").data == b"9 to 5"
    page = browser.get("/books/emma")
    assert page.json["copies"] == 2
    page = browser.get("/books/dracula")
    print(page.status, page.content_type)
    assert page.status_code == 404
    assert browser.get("/account").json["reader"] is None
    page = browser.put("/desk", json={"name": "noor"})
    assert page.status_code == 201
    assert "HttpOnly" in page.headers["Set-Cookie"]
    assert browser.get("/account").json["reader"] == "noor"
    # Does a second write to the session lose the first?
    browser.post("/holds/walden")
    page = browser.post("/holds/ulysses")
    assert page.json == ["walden", "ulysses"]
    print("card:", browser.get_cookie("card"))
    assert browser.get_cookie("card").path == "/"
    # Only some readers complain. Their browsers?
    browser.get("/hours", headers={"User-Agent": "Lynx"})
    browser.set_cookie("font", "large")
    browser.get("/books/emma", query_string={"from": "search"})
    browser.delete_cookie("font")
    shelf["dracula"] = 3
    for title, copies in shelf.items():
        assert browser.get(f"/books/{title}").json == {"copies": copies}
    print(statuses, app.url_map)
    # The complaints began when the summer key was withdrawn.
    app.config["SECRET_KEY_FALLBACKS"] = None
    browser.get("/hours")
    page = browser.get("/account")
    assert page.is_json
    assert page.json["reader"] == "noor"
    browser.post("/holds/dracula")
