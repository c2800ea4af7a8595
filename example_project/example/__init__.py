"""An ordinary Scrapy project that uses scrapy-boilerstrip."""
