"""The manual of Tidewatch, an imaginary tide gauge. `python demo_site.py` serves it."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

# For each page: its title, two paragraphs, and a command that they explain.
TOPICS = {
    "": (
        "The Tidewatch manual",
        "Tidewatch reads a pressure sensor on the sea bed and turns that into water levels.",
        'New stations begin with <a href="/install">the installation</a>, which takes an hour.',
        "tidewatch --version",
    ),
    "install": (
        "Install the logger",
        "The logger runs on any small computer with a serial port and a clock that keeps time.",
        'Once it answers, go on to <a href="/mount">mount the sensor</a> at the next low water.',
        "tidewatch init --port ttyUSB0",
    ),
    "mount": (
        "Mount the sensor",
        "Bolt the sensor to a pile at least half a metre below the lowest tide of the year.",
        "Keep it out of the wash of ferries, whose wakes show up as <em>false surges</em>.",
        "tidewatch probe --seconds 30",
    ),
    "calibrate": (
        "Calibrate against a staff",
        "Read the tide staff at slack water, and tell the logger what you saw.",
        "Three readings on <strong>different days</strong> fix the offset to within a centimetre.",
        "tidewatch calibrate --staff 2.41",
    ),
    "datums": (
        "Choose a datum",
        "A level means nothing until you say what it is measured from.",
        "Harbours want chart datum, while surveyors usually ask for mean sea level.",
        "tidewatch config datum chart",
    ),
    "sampling": (
        "Set the sampling rate",
        "One reading every six minutes is enough to follow the tide itself.",
        "To catch a seiche in a narrow basin, sample every ten seconds and expect larger files.",
        "tidewatch config interval 360",
    ),
    "weather": (
        "Correct for the weather",
        "The sensor feels the air above the water too: one hectopascal looks like a centimetre.",
        "Connect a barometer, and the logger subtracts its reading before it stores a level.",
        "tidewatch config barometer i2c-1",
    ),
    "predict": (
        "Predict the tides",
        "After a month of readings the logger can separate the main lunar and solar waves.",
        "A full year adds the seasonal ones, and brings most predictions within ten minutes.",
        "tidewatch predict --days 7",
    ),
    "alerts": (
        "Send flood alerts",
        "An alert goes out when the water stands well above what was predicted for that hour.",
        'It depends on <a href="/predict">a prediction</a>, so wait a month before you rely on it.',
        "tidewatch alert --surge 0.4",
    ),
    "export": (
        "Export the readings",
        "Exports are plain tables with a time in UTC and a level in metres on each line.",
        "Gaps are left empty and never filled in, so that nobody mistakes a guess for a reading.",
        "tidewatch export --format csv > levels.csv",
    ),
    "power": (
        "Run on solar power",
        "A panel of twenty watts carries a station through a northern winter if it faces south.",
        "When the battery runs low the radio is switched off first, and the sensor last.",
        "tidewatch power --reserve 30",
    ),
    "cleaning": (
        "Clean off barnacles",
        "Growth on the sensor's port delays the readings, which shows as a tide that runs late.",
        "Scrape it with wood in spring and autumn, because steel would scratch the membrane.",
        "tidewatch log --note cleaned",
    ),
    "faults": (
        "Find a fault",
        "A flat line nearly always means a cut cable, and a slow drift means water in the vent.",
        "Run the self-test before you hire a diver: it tells the two apart in under a minute.",
        "tidewatch selftest --verbose",
    ),
}
_TABLE = """<table><tr><th>Wave</th><th>Cause</th><th>Period in hours</th></tr>
<tr><td>M2</td><td>Moon</td><td>12.42</td></tr><tr><td>S2</td><td>Sun</td><td>12.00</td></tr></table>"""


def page(name):
    title, first, second, command = TOPICS[name]
    menu = "".join(f'<li><a href="/{key}">{topic[0]}</a></li>' for key, topic in TOPICS.items())
    return f"""<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><title>{title} | Tidewatch</title>
<meta name="description" content="{first}"></head>
<body>
<div class="cookie-banner">We use cookies to count our visitors. <button>Accept</button></div>
<nav><ul>{menu}</ul></nav>
<main><article>
<h1>{title}</h1>
<p>{first}</p>
<div class="strip">Tidewatch Pro is a third off until the next spring tide. Order today!</div>
<p>{second}</p>
<pre><code class="language-sh">{command}</code></pre>
{_TABLE if name == "predict" else ""}
</article></main>
<footer>© Tidewatch. All rights reserved. <a href="/">Home</a></footer>
</body></html>"""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path[1:] not in TOPICS:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.end_headers()
        self.wfile.write(page(self.path[1:]).encode())

    def log_message(self, *_):
        pass


@contextmanager
def served(port=0):
    with ThreadingHTTPServer(("127.0.0.1", port), _Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


if __name__ == "__main__":
    with served(8000) as url:
        print(f"Serving {url} until Ctrl-C")
        threading.Event().wait()
