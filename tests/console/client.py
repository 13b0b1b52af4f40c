"""The console in this process, and a client for it with no browser."""

from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

from intentctl.client.session import open_session
from intentctl.console.guards import FORM
from intentctl.console.launching import in_background


def console(who):
    cluster = str(who.stack.kubeconfig), None, who.namespace, who.user, who.groups
    return in_background(open_session(*cluster))


class Client:
    """Sends what the console's own script would. A header set to None is left out."""

    def __init__(self, link):
        self.host, self.token = urlsplit(link).netloc, link.partition("#token=")[2]

    def __call__(self, path, fields=None, method=None, **headers):
        own = {"Authorization": f"Bearer {self.token}"}
        own |= {"Origin": f"http://{self.host}", "Content-Type": FORM} if fields else {}
        sent = {name: value for name, value in (own | headers).items() if value is not None}
        connection = HTTPConnection(self.host, timeout=40)
        body = urlencode(fields) if isinstance(fields, dict) else fields
        connection.request(method or ("POST" if fields else "GET"), path, body, sent)
        reply = connection.getresponse()
        reply.text = reply.read().decode()
        connection.close()
        return reply
