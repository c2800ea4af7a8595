"""A spider for whole sites, with its middlewares and pipelines. `boilerstrip crawl` runs it."""
