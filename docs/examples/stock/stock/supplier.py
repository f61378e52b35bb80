"""Sends orders."""

import requests


def send(url, shelf):
    requests.post(url, data=shelf.to_json(), timeout=10)
