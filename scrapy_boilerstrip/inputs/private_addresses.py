"""Keeps a download away from this machine and its networks."""

import socket
from collections.abc import Callable
from http.client import HTTPConnection, HTTPSConnection
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

AddressCheck = Callable[[str], bool]

# IPv6 addresses that end in an IPv4 address, and lead there: mapped ones, and those of NAT64.
_ENDS_IN_IPV4 = (ip_network("::ffff:0:0/96"), ip_network("64:ff9b::/96"))
_GLOBAL_UNICAST = ip_network("2000::/3")
# Python 3.11 takes these for global: the IETF's own, and the host of Azure's machines.
_NOT_PUBLIC = (ip_network("192.0.0.0/24"), ip_network("168.63.129.16/32"))
_IPV4_BYTES = 4


class PrivateAddressError(OSError):
    pass


def is_public(address: str) -> bool:
    """False for loopback, private, link-local, multicast and reserved addresses."""
    ip = ip_address(address.partition("%")[0])
    if isinstance(ip, IPv6Address):
        if any(ip in network for network in _ENDS_IN_IPV4):
            return is_public(str(IPv4Address(ip.packed[-_IPV4_BYTES:])))
        is_tunnel = ip.sixtofour is not None or ip.teredo is not None
        return ip in _GLOBAL_UNICAST and ip.is_global and not is_tunnel
    return ip.is_global and not ip.is_multicast and not any(ip in net for net in _NOT_PUBLIC)


def checked_connections(
    may_connect: AddressCheck,
) -> tuple[type[HTTPConnection], type[HTTPSConnection]]:
    """They connect to the very address that was checked, so a name cannot change in between."""

    class Checked(HTTPConnection):
        def connect(self) -> None:
            found = socket.getaddrinfo(self.host, self.port, type=socket.SOCK_STREAM)
            failure: OSError = PrivateAddressError(f"{self.host} is not a public address")
            for address in filter(may_connect, (str(place[0]) for *_, place in found)):
                try:
                    self.sock = socket.create_connection((address, self.port), self.timeout)
                    return
                except OSError as error:
                    failure = error
            raise failure

    class CheckedSecure(HTTPSConnection, Checked):
        """`HTTPSConnection` adds TLS to the socket of the class after it."""

    return Checked, CheckedSecure
