"""Made-up sites. They show what the corpus has too little of: short and plain pages, content
that repeats from page to page, and content with an unlucky name or an unlucky phrase.

Their text is drawn at random, and their names and stock phrases from the model's vocabulary.
Nothing of a test's wording may come here, or the test would prove nothing.
"""
