"""Puts a failed download into words for the user."""

import re

from scrapy.exceptions import IgnoreRequest

from ...inputs.login import NO_TLS, UNTRUSTED

# In the words of OpenSSL, of service_identity, and of the browser's Node.js.
_CERTIFICATE_ERROR = re.compile(
    r"certificate verify failed|VerificationError|CertificateError|self.signed certificate"
    r"|unable to (?:verify|get local issuer)|certificate has expired|certificate.s altnames"
)


class HostClosed(IgnoreRequest):
    """Its robots.txt cannot be read."""


def describe(error: object) -> str:
    if _CERTIFICATE_ERROR.search(repr(error)):
        return UNTRUSTED
    if "SSL" in str(error) and not isinstance(error, HostClosed):
        return NO_TLS
    return str(error) or type(error).__name__
