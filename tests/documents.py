"""Small documents of our own making."""

import zipfile
from datetime import UTC, datetime
from io import BytesIO

from fpdf import FPDF

from .pages import prose

HEAD = "The Tidewatch field manual"
FOOT = "For use on board only"
PDF_TYPE = {"Content-Type": "application/pdf"}
MARKDOWN_TYPE = {"Content-Type": "text/markdown; charset=utf-8"}
_LEFT, _TOP, _LEADING = 72, 100, 14


def pdf(pages, *, prepare=lambda _: None):
    """A page is a list of `(text, x, y)`, each with any size and font, and `y` from the top."""
    document = FPDF(unit="pt")
    document.set_creation_date(datetime(2024, 3, 5, tzinfo=UTC))
    prepare(document)
    for page in pages:
        document.add_page()
        for text, x, y, *look in page:
            size, font = (*look, *(11, "helvetica")[len(look) :])
            name, _, style = font.partition(" ")
            document.set_font(name, style, size)
            document.text(x, y, text)
    return bytes(document.output())


def lines(texts, top=_TOP, left=_LEFT, *look):
    return [(text, left, top + _LEADING * n, *look) for n, text in enumerate(texts)]


def body(seed, top=_TOP, count=8):
    return lines([prose(f"{seed}l{n}", 9) for n in range(count)], top)


def manual(count=4, edition="", **options):
    """Each page has a heading, a running head, a footer and its number."""
    pages = [
        [
            (HEAD, _LEFT, 50, 9),
            (f"Station {n}", _LEFT, _TOP, 16, "helvetica B"),
            *body(f"{edition}s{n}", _TOP + 30),
            (FOOT, _LEFT, 800, 9),
            (f"Page {n} of {count}", 480, 800, 9),
        ]
        for n in range(1, count + 1)
    ]
    return pdf(pages, **options)


def package(members):
    data = BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)
    return data.getvalue()


_OPEN_XML = "http://schemas.openxmlformats.org"
_RELATIONS = f"{_OPEN_XML}/officeDocument/2006/relationships"
_DUBLIN_CORE = 'xmlns:dc="http://purl.org/dc/elements/1.1/"'
_PROPERTIES = "<dc:title>The tide book</dc:title><dc:creator>Mara Quill</dc:creator>"


def _relations(kind, target):
    relation = f'<Relationship Id="r1" Type="{_RELATIONS}/{kind}" Target="{target}"/>'
    return (
        f'<Relationships xmlns="{_OPEN_XML}/package/2006/relationships">{relation}</Relationships>'
    )


def _open_xml(main, kind, members):
    media_type = f"application/vnd.openxmlformats-officedocument.{kind}.main+xml"
    override = f'<Override PartName="/{main}" ContentType="{media_type}"/>'
    types = f'<Types xmlns="{_OPEN_XML}/package/2006/content-types">{override}</Types>'
    shared = {"[Content_Types].xml": types, "_rels/.rels": _relations("officeDocument", main)}
    shared["docProps/core.xml"] = f"<coreProperties {_DUBLIN_CORE}>{_PROPERTIES}</coreProperties>"
    return package(shared | members)


def docx(text):
    xml = (
        f'<document xmlns="{_OPEN_XML}/wordprocessingml/2006/main">'
        f"<body><p><r><t>{text}</t></r></p></body></document>"
    )
    return _open_xml("word/document.xml", "wordprocessingml.document", {"word/document.xml": xml})


def xlsx(text):
    names = f'xmlns="{_OPEN_XML}/spreadsheetml/2006/main" xmlns:r="{_RELATIONS}"'
    row = f'<row r="1"><c r="A1" t="inlineStr"><is><t>{text}</t></is></c></row>'
    sheets = '<sheets><sheet name="Tides" sheetId="1" r:id="r1"/></sheets>'
    members = {
        "xl/workbook.xml": f"<workbook {names}>{sheets}</workbook>",
        "xl/_rels/workbook.xml.rels": _relations("worksheet", "sheet.xml"),
        "xl/sheet.xml": f"<worksheet {names}><sheetData>{row}</sheetData></worksheet>",
    }
    return _open_xml("xl/workbook.xml", "spreadsheetml.sheet", members)


def pptx(text):
    names = (
        f'xmlns="{_OPEN_XML}/presentationml/2006/main" xmlns:r="{_RELATIONS}" '
        f'xmlns:a="{_OPEN_XML}/drawingml/2006/main"'
    )
    shape = f"<sp><txBody><a:p><a:r><a:t>{text}</a:t></a:r></a:p></txBody></sp>"
    slides = '<sldIdLst><sldId id="256" r:id="r1"/></sldIdLst>'
    members = {
        "ppt/presentation.xml": f"<presentation {names}>{slides}</presentation>",
        "ppt/_rels/presentation.xml.rels": _relations("slide", "slide.xml"),
        "ppt/slide.xml": f"<sld {names}><cSld><spTree>{shape}</spTree></cSld></sld>",
    }
    return _open_xml("ppt/presentation.xml", "presentationml.presentation", members)


def odt(text):
    space = "urn:oasis:names:tc:opendocument:xmlns"
    names = f'xmlns="{space}:office:1.0" xmlns:t="{space}:text:1.0"'
    content = f"<body><text><t:p>{text}</t:p></text></body>"
    return package(
        {
            "mimetype": "application/vnd.oasis.opendocument.text",
            "META-INF/manifest.xml": f'<manifest xmlns="{space}:manifest:1.0"/>',
            "content.xml": f"<document-content {names}>{content}</document-content>",
            "meta.xml": f"<meta {_DUBLIN_CORE}>{_PROPERTIES}</meta>",
        }
    )


def epub(text):
    root = '<rootfiles><rootfile full-path="book.opf"/></rootfiles>'
    space = "urn:oasis:names:tc:opendocument:xmlns:container"
    parts = (
        f"<metadata {_DUBLIN_CORE}>{_PROPERTIES}</metadata>"
        '<manifest><item id="one" href="one.xhtml" media-type="application/xhtml+xml"/></manifest>'
        '<spine><itemref idref="one"/></spine>'
    )
    return package(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": f'<container xmlns="{space}">{root}</container>',
            "book.opf": f'<package xmlns="http://www.idpf.org/2007/opf">{parts}</package>',
            "one.xhtml": f"<html><body><p>{text}</p></body></html>",
        }
    )
