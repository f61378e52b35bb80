import sys
from datetime import time

with open(sys.argv[1]) as file:
    settings = dict(line.rstrip("\n").split("=") for line in file if line.strip())
print(time.fromisoformat(settings.get("closes", "18:00")))
