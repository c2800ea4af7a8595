"""Made-up sites. They show what the corpus has too little of: short and plain pages, content
that repeats from page to page, and content with an unlucky name or an unlucky phrase.

Their text is drawn at random, and their names and stock phrases from the model's vocabulary.
Neither a test's wording nor its page may come here, or the test would prove nothing. So a kind
of markup is put together from parts in many ways, and never copied from one example.
"""
