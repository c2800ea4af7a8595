"""`SiteSpider`, a spider for whole sites, with what only it needs. `boilerstrip crawl` runs it."""
