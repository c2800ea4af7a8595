from .content.choice import choose
from .markup.renderers import find_renderer
from .markup.writer import clean_html
from .options import ConvertOptions
from .page.page import Page
from .result import ConvertResult


def convert(page, options=None, *, url=None):
    options = options or ConvertOptions()
    with Page(page, url, options) as p:
        c = choose(p, options, None)
        html = clean_html(p, c.roots, links=options.include_links, images=options.include_images)
    return ConvertResult(
        find_renderer(options.renderer)(html), html=html, warnings=[n.message for n in c.notices]
    )
