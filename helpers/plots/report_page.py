"""An audit as one HTML file, with its picture inside and nothing to fetch or run."""

from html import escape

from helpers._core.live import image_html
from helpers.plots import reports
from helpers.plots.display import PIXELS, png
from helpers.plots.style import new_panels, styled
from helpers.report.auditing import MarginReport, report_html

ALT = "The share of margins at or below each threshold, under the four bounds of the last table."
PAGE = """\
<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta http-equiv="Content-Security-Policy" \
content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<title>{title}</title>
</head>
<body style="font:1rem/1.5 system-ui,sans-serif;margin:2rem auto;max-width:44em;padding:0 1rem">
<main style="overflow-wrap:anywhere">
<h1 style="font-size:1.6rem">{title}</h1>
<p>{introduction}</p>
{report}
<p>{picture}</p>
</main>
</body>
</html>
"""


def report_page(report: MarginReport, title: str, introduction: str) -> str:
    with styled():
        figure, (ax,) = new_panels([4.2])
        reports.report(report, ax)
        figure.canvas.draw()
    return PAGE.format(
        title=escape(title),
        introduction=escape(introduction),
        report=report_html(report, "--held-out"),
        picture=image_html(png(figure), ALT, PIXELS),
    )
