"""More teachers on a site, for tests of what they may do. Tests of invitations use the pages instead."""

from dataclasses import dataclass

from fastapi.testclient import TestClient
from web_client import Teacher

from misstep.store import api_tokens, teachers
from misstep.store.account_links import Purpose
from misstep.store.api_tokens import TokenScope
from misstep.web.signing_in import new_link


@dataclass
class Staff:
    app: object

    def add(self, name, *, is_administrator=False):
        """A new teacher, signed in, with their account's `id`."""
        site = self.app.state.site
        with site.database.writing() as tx:
            account = teachers.create(tx, name, f"{name}@school.example", is_administrator=is_administrator)
        return self.signed_in(account.id)

    def signed_in(self, teacher_id):
        """A teacher in a new browser."""
        client = self.client()
        client.get(self.sign_in_link(teacher_id))
        teacher = Teacher(client)
        teacher.id = teacher_id
        return teacher

    def sign_in_link(self, teacher_id):
        site = self.app.state.site
        with site.database.writing() as tx:
            return new_link(tx, site, teacher_id, Purpose.SIGN_IN)

    def platform(self, teacher, scope="full", class_id=None):
        """A client with a new token of the teacher's."""
        with self.app.state.site.database.writing() as tx:
            token = api_tokens.create(tx, teacher.id, f"Token of {teacher.id}", TokenScope(scope), class_id=class_id)
        return self.client(Authorization=f"Bearer {token}")

    def client(self, **headers):
        return TestClient(self.app, base_url=self.app.state.site.url, headers=headers)
