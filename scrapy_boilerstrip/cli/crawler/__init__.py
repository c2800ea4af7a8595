"""The Scrapy spider and components of `boilerstrip crawl`."""
