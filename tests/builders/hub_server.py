"""As much of the Hub's HTTP interface as the real clients use to push and to load."""

import base64
import hashlib
import json
import re
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit

import yaml

TOKEN, READ_TOKEN, USER = "test-write-token", "test-read-token", "tester"
LARGE_FILES = (".parquet", ".safetensors", ".onnx", ".bin")
REPO = r"(?:/api)?/(?:(model|dataset|space)s/)?([\w.-]+/[\w.-]+?)(?:\.git)?"


@dataclass
class Repo:
    private: bool
    files: dict = field(default_factory=dict)
    variables: dict = field(default_factory=dict)
    commits: list = field(default_factory=list)  # each with its message and the files after it

    @property
    def sha(self):
        return hashlib.sha1(repr(self.commits).encode()).hexdigest()


class Hub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.repos, self.blobs, self.refuses_commits = {}, {}, False


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.token = self.headers.get("Authorization", "").removeprefix("Bearer ")
        url = urlsplit(self.path)
        self.query, path = parse_qs(url.query), unquote(url.path)
        if path.startswith("/blobs/"):
            self.server.blobs[path.rpartition("/")[2]] = self.body
            self.reply({})
        elif path == "/api/validate-yaml":
            yaml.safe_load(json.loads(self.body)["content"].split("---\n")[1])
            self.reply({})
        elif self.token not in (TOKEN, READ_TOKEN):
            self.reply({"error": "Invalid credentials"}, 401)
        elif path == "/api/whoami-v2":
            self.reply({"name": USER})
        elif path == "/api/repos/create":
            self.create(json.loads(self.body))
        else:
            self.route(path)

    do_POST = do_PUT = do_HEAD = do_GET

    def route(self, path):
        for pattern, action in [
            (r"/resolve/[^/]+/(.+)", self.download),
            (r"/tree/[^/]+/?(.*)", self.tree),
            (r"/paths-info/[^/]+", self.paths_info),
            (r"/commits/[^/]+", self.history),
            (r"/preupload/main", self.preupload),
            (r"/info/lfs/objects/batch", self.large_files),
            (r"/commit/main", self.commit),
            (r"/auth-check/write", self.check_write),
            (r"/variables", self.set_variable),
            (r"(?:/revision/[^/]+)?", self.info),
        ]:
            if match := re.fullmatch(REPO + pattern, path):
                kind, self.name, *arguments = match.groups()
                if repo := self.server.repos.get((kind or "model", self.name)):
                    return action(repo, *arguments)
        return self.reply({"error": "Not found"}, 404, {"X-Error-Code": "RepoNotFound"})

    def create(self, request):
        if self.token != TOKEN:
            return self.reply({"error": "Forbidden"}, 403)
        kind, name = request["type"], f"{request['organization'] or USER}/{request['name']}"
        status = 409 if (kind, name) in self.server.repos else 200
        self.server.repos.setdefault((kind, name), Repo(request["visibility"] == "private"))
        prefix = "" if kind == "model" else f"{kind}s/"
        return self.reply({"url": f"{self.server.url}/{prefix}{name}"}, status)

    def check_write(self, repo):
        self.reply({}, 200 if self.token == TOKEN else 403)

    def info(self, repo):
        siblings = [{"rfilename": name} for name in repo.files]
        self.reply(
            {"id": self.name, "sha": repo.sha, "private": repo.private, "siblings": siblings}
        )

    def history(self, repo):
        date = "2020-01-01T00:00:00.000Z"
        self.reply([{"id": repo.sha, "authors": [], "date": date, "title": "", "message": ""}])

    def entries(self, repo):
        folders = {name.rpartition("/")[0] for name in repo.files} - {""}
        return [{"type": "directory", "path": name, "oid": repo.sha} for name in folders] + [
            {"type": "file", "path": name, "size": len(data), "oid": hashlib.sha1(data).hexdigest()}
            for name, data in repo.files.items()
        ]

    def tree(self, repo, folder):
        deep = self.query.get("recursive", [""])[0].lower() == "true"
        pattern = (f"{re.escape(folder)}/" if folder else "") + (".+" if deep else "[^/]+")
        found = [entry for entry in self.entries(repo) if re.fullmatch(pattern, entry["path"])]
        return self.reply(found) if found or not folder else self.absent(repo)

    def paths_info(self, repo):
        paths = parse_qs(self.body.decode())["paths"]
        self.reply([entry for entry in self.entries(repo) if entry["path"] in paths])

    def download(self, repo, name):
        if name not in repo.files:
            return self.absent(repo)
        data = repo.files[name]
        headers = {"X-Repo-Commit": repo.sha, "ETag": f'"{hashlib.sha1(data).hexdigest()}"'}
        if span := re.fullmatch(r"bytes=(\d+)-(\d*)", self.headers.get("Range", "")):
            return self.reply(data[int(span[1]) : int(span[2] or len(data)) + 1], 206, headers)
        return self.reply(data, 200, headers)

    def absent(self, repo):
        self.reply({}, 404, {"X-Error-Code": "EntryNotFound", "X-Repo-Commit": repo.sha})

    def preupload(self, repo):
        files = json.loads(self.body)["files"]
        for file in files:
            file["uploadMode"] = "lfs" if file["path"].endswith(LARGE_FILES) else "regular"
            file["shouldIgnore"] = False
        self.reply({"files": files})

    def large_files(self, repo):
        objects = json.loads(self.body)["objects"]
        for blob in objects:
            blob["actions"] = {"upload": {"href": f"{self.server.url}/blobs/{blob['oid']}"}}
        self.reply({"objects": objects})

    def commit(self, repo):
        if self.server.refuses_commits or self.token != TOKEN:
            return self.reply({"error": "Storage limit reached"}, 403)
        header, *changes = map(json.loads, self.body.splitlines())
        for change in changes:
            value = change["value"]
            if change["key"] == "deletedFile":
                del repo.files[value["path"]]
            elif change["key"] == "lfsFile":
                repo.files[value["path"]] = self.server.blobs[value["oid"]]
            else:
                repo.files[value["path"]] = base64.b64decode(value["content"])
        repo.commits.append((header["value"]["summary"], sorted(repo.files)))
        url = f"{self.server.url}/{self.name}/commit/{repo.sha}"
        return self.reply({"commitUrl": url, "commitOid": repo.sha})

    def set_variable(self, repo):
        request = json.loads(self.body)
        repo.variables[request["key"]] = request["value"]
        self.reply({})

    def reply(self, content, status=200, headers=None):
        data = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        for key, value in {"Content-Length": len(data), **(headers or {})}.items():
            self.send_header(key, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(data)

    def log_message(self, *_):
        pass
