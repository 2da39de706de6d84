"""Redmine and WordPress, which judge each task by their own data."""

import json
import subprocess
from pathlib import Path

from .adapters.base import Field, Form

SERVER = Path(__file__).resolve().parent.parent / "apps.mjs"


class Apps:
    def __enter__(self):
        self.process = subprocess.Popen(["node", SERVER], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.about = json.loads(self.process.stdout.readline())
        return self

    def __exit__(self, *_):
        self.process.stdin.close()
        self.process.wait()

    def query(self, app, sql):
        print(json.dumps([app, sql]), file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())

    def sign_ins(self):
        redmine, wordpress, password = self.about["Redmine"], self.about["WordPress"], self.about["password"]
        fields = [Field("Login", "#username", "admin"), Field("Password Lost password", "#password", password)]
        yield Form(f"{redmine}/login", fields, Field("Login", "#login-submit"), "My page")
        fields = [Field("Username or Email Address", "#user_login", "admin"), Field("Password", "#user_pass", password)]
        yield Form(f"{wordpress}/wp-login.php", fields, Field("Log In", "#wp-submit"), "Dashboard")

    def tasks(self, word):
        """Each app's name, its form, and a query that gives one row once the task is done."""
        fields = [Field("Subject *", "#issue_subject", word), Field("Estimated time", "#issue_estimated_hours", "2")]
        url = f"{self.about['Redmine']}/projects/works/issues/new"
        sql = f"SELECT id FROM issues WHERE subject = '{word}' AND estimated_hours = 2"
        yield "Redmine", Form(url, fields, Field("Create", "#issue-form [name=commit]"), "created"), sql
        fields = [Field("Name", "#tag-name", word), Field("Description", "#tag-description", "Local")]
        url = f"{self.about['WordPress']}/wp-admin/edit-tags.php?taxonomy=post_tag"
        tags = "wp_terms JOIN wp_term_taxonomy USING (term_id)"
        sql = f"SELECT name FROM {tags} WHERE name = '{word}' AND description = 'Local'"
        yield "WordPress", Form(url, fields, Field("Add New Tag", "#submit"), "Tag added"), sql
