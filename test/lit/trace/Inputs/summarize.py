"""Parses a trace, and prints its spans in order of time, each with the names of its track."""

import json
import sys
from pathlib import Path

events = json.loads(Path(sys.argv[1]).read_text())["traceEvents"]
devices = {each["pid"]: each["args"]["name"] for each in events if each["name"] == "process_name"}
tracks = {
    (each["pid"], each["tid"]): each["args"]["name"]
    for each in events
    if each["name"] == "thread_name"
}
spans = sorted((each for each in events if each["ph"] == "X"), key=lambda each: each["ts"])
for span in spans:
    assert span["ts"] > 0 and span["dur"] >= 0, span
    track = tracks[span["pid"], span["tid"]]
    print(f"{devices[span['pid']]}, {track}: {span['name']}", json.dumps(span["args"]))
print(len(spans), "spans")
