"""What Misstep asks of a provider's settings and claims. The claims here are written by hand."""

import pytest

import misstep
from misstep.records import InputError
from misstep.web.oidc import IdentityProvider, ProviderError

GOOGLE = "https://accounts.google.com"
MICROSOFT = "https://login.microsoftonline.com/0a1b2c3d-0000-4000-8000-0123456789ab/v2.0"


@pytest.mark.parametrize(
    ("issuer", "client_id", "secret", "message"),
    [
        (GOOGLE, "misstep", None, "MISSTEP_OIDC_CLIENT_SECRET"),
        (None, "misstep", "secret", "needs --oidc-issuer"),
        ("http://id.school.example", "misstep", "secret", "must be an https address"),
        ("http://127.0.0.1.school.example", "misstep", "secret", "must be an https address"),
        ("https://login.microsoftonline.com/common/v2.0", "misstep", "secret", "tenant ID"),
    ],
)
def test_settings_that_cannot_work_stop_the_start(issuer, client_id, secret, message, tmp_path, monkeypatch):
    monkeypatch.delenv("MISSTEP_OIDC_CLIENT_SECRET", raising=False)
    with pytest.raises(InputError, match=message):
        misstep.serve(
            port=0,
            data=tmp_path,
            browser=False,
            oidc_issuer=issuer,
            oidc_client_id=client_id,
            oidc_client_secret=secret,
        )


@pytest.mark.parametrize(
    ("issuer", "claims", "is_accepted"),
    [
        (GOOGLE, {"email_verified": True}, True),
        (GOOGLE, {"email_verified": "true"}, True),
        (GOOGLE, {"email_verified": "false"}, False),
        (GOOGLE, {"email_verified": True, "email": None}, False),
        (GOOGLE, {"xms_edov": True}, False),
        (MICROSOFT, {"xms_edov": True}, True),
        (MICROSOFT, {"xms_edov": "0"}, False),
        (MICROSOFT, {"preferred_username": "ada@school.example"}, False),
    ],
)
def test_only_a_verified_address_is_an_identity(issuer, claims, is_accepted):
    provider = IdentityProvider(issuer=issuer, client_id="misstep", client_secret="secret")
    claims = {"sub": "1", "email": "ada@school.example"} | claims
    if is_accepted:
        assert provider.identity_in(claims).email == "ada@school.example"
    else:
        with pytest.raises(ProviderError, match=r"Your (Google|Microsoft) account has no verified"):
            provider.identity_in(claims)


def test_without_a_provider_nothing_offers_one(stranger, staff):
    staff.add("colleague")
    assert "oidc" not in stranger.get("/sign-in").text
    assert {stranger.get(path).status_code for path in ("/sign-in/oidc", "/sign-in/oidc/callback?code=1")} == {404}
