import csv
import sys

with open(sys.argv[1], encoding="latin-1", newline="") as file:
    file.readline()  # the title
    orders = csv.DictReader(file, delimiter=";")
    print(sum(float(order["amount"].replace(",", ".")) for order in orders))
