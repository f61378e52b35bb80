"""Writes 100,000 orders as a German spreadsheet would. One has a thousands separator."""

import csv

with open("orders.csv", "w", encoding="latin-1", newline="") as file:
    writer = csv.writer(file, delimiter=";")
    writer.writerow(["Orders of May"])
    writer.writerow(["id", "city", "note", "amount"])
    for number in range(100_000):
        amount = "1.204,50" if number == 73_211 else f"{number % 900},50"
        writer.writerow([number, "Köln", "ring twice;\nleave at the door", amount])
