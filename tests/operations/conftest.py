import pytest

from tests.support.webhook import Webhook


@pytest.fixture
def webhook():
    with Webhook() as webhook:
        yield webhook
