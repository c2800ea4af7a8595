"""A crawl with no Scrapy, no server and no model: it hands a world's answers to the decision."""

import json
import re
from collections import deque

from scrapy_boilerstrip import ConvertResult
from scrapy_boilerstrip.base.identity import digest, url_key
from scrapy_boilerstrip.history.changes import stored_chunks
from scrapy_boilerstrip.history.decision import FALSE_ANSWERS
from scrapy_boilerstrip.history.memory import stored_form
from scrapy_boilerstrip.history.night import Answer, Ending
from scrapy_boilerstrip.history.night_run import NightRun
from scrapy_boilerstrip.history.publisher import Outputs
from scrapy_boilerstrip.history.readings import HTML, read
from scrapy_boilerstrip.history.walls import is_sign_in_page
from scrapy_boilerstrip.output.markdown_files import MarkdownFile
from scrapy_boilerstrip.output.mirror.folder import FolderOptions, Mirror
from scrapy_boilerstrip.service.statistics import Counts

from .answers import NOINDEX


def chunk_lines(result):
    texts = result.content.split("\n\n")[:2]
    ids = [digest(f"{result.url} {text}".encode()) for text in texts]
    lines = ({"id": i, "text": t, "title": result.title} for i, t in zip(ids, texts, strict=True))
    return "".join(f"{json.dumps(line)}\n" for line in lines)


def converted(url, html):
    blocks = re.findall(r"<(?:h1|p)>(.*?)</", html)
    title = re.search(r"<title>(.*?)<|$", html)[1]
    clean = "\n".join(f"<p>{block}</p>" for block in blocks)
    return ConvertResult(content="\n\n".join(blocks), title=title, html=clean, url=url)


class Simulation:
    def __init__(self, world, folder):
        self._world, self._folder, self._jobs = world, folder, {}

    def __call__(self, ending, after, job):
        folder, start = self._folder, self._key(self._world.start)
        outputs = Outputs(
            changes=folder / "changes.jsonl",
            prune=True,
            fields=(),
            chunk_lines=chunk_lines,
            has_chunks_file=True,
        )
        night_run = self._night_run = NightRun(
            folder / "history", outputs, Counts(), job and folder / f"job{job}"
        )
        mirror = Mirror(folder / "out", FolderOptions(), resumes=bool(job))
        night_run.follow(mirror)
        night_run.keep_starts([start])
        night_run.decision.night.starts.add(start)
        queue, seen = self._jobs.setdefault(job or object(), (deque([start]), {start}))
        requests = 0
        while queue and (ending == "finished" or requests < after):
            requests += 1
            new = [link for link in dict.fromkeys(self._visit(queue.popleft())) if link not in seen]
            seen.update(new)
            queue += new
        if ending == "kill":
            night_run.memory.database.close()
            mirror.close()
            return
        for key in night_run.unlinked(Ending()) if ending == "finished" else ():
            self._probe(key)
        night_run.close(Ending(is_stopped=ending != "finished", is_finished=ending == "finished"))

    def _key(self, path):
        return url_key(path if "://" in path else self._world.url + path[1:])

    def _download(self, key):
        answer = self._world.get(key.removeprefix(self._world.url[:-1]).replace("%2F", "/"))
        return answer if isinstance(answer, tuple) else (200, {}, answer)

    def _read(self, key, headers, body):
        text = body if isinstance(body, str) else ""
        reading = read(text, headers.get("Content-Type", HTML), digest(text.encode()))
        if reading.kind != HTML:
            return reading, None
        result = converted(key, text)
        facts = vars(reading.with_result(result)) | {"is_sign_in": is_sign_in_page(text, key)}
        return type(reading)(**facts), result

    def _visit(self, key):
        """Gives the keys to visit next."""
        night_run, (status, headers, body) = self._night_run, self._download(key)
        if status == 302:
            target = self._key(headers["Location"])
            night_run.memory.add_links(key, [target])
            night_run.note(key, Answer(redirect=target))
            return [target]
        if status != 200:
            night_run.note(key, Answer(failure=f"HTTP {status}", is_gone=status == 404))
            return []
        reading, result = self._read(key, headers, body)
        follows = result is None or self._world.start == "/"
        links = re.findall(r'(?:href="|<loc>)([/h][^"<]*)["<]', str(body)) if follows else []
        night_run.memory.add_links(key, map(self._key, links))
        says_noindex = NOINDEX in str(body)
        is_page = result is not None and not says_noindex
        answer = Answer(reading=reading, is_page=is_page, says_noindex=says_noindex)
        night_run.note(key, answer)
        if is_page and night_run.verdict(key).finding not in FALSE_ANSWERS:
            entries = {"result": stored_form(result), "chunks": stored_chunks(chunk_lines(result))}
            night_run.memory.save(key, entries, is_staged=True)
            night_run.offer(key, reading.content, MarkdownFile(key, result.content, result.title))
        return map(self._key, links)

    def _probe(self, key):
        end, (status, headers, body) = key, self._download(key)
        while status == 302:
            end = self._key(headers["Location"])
            status, headers, body = self._download(end)
        reading = self._read(end, headers, body)[0] if status == 200 else None
        self._night_run.decision.note_probe(key, end, status, reading)
