BOT_NAME = "example"
SPIDER_MODULES = ["example.spiders"]
ROBOTSTXT_OBEY = True
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False

# This line is all that the plugin needs.
ADDONS = {"scrapy_boilerstrip.Addon": 500}

FEEDS = {
    "out/site.md": {"format": "markdown", "overwrite": True},
    "mddir:out/pages": {"format": "markdown", "item_export_kwargs": {"local_links": True}},
}

# Only for `scrapy crawl site -O site.md`: Scrapy checks that option before add-ons run.
FEED_EXPORTERS = {"md": "scrapy_boilerstrip.plugin.MarkdownExporter"}
