"""Lets Home Assistant find the satellite by mDNS, on the networks where it listens and no others."""

import asyncio
import ipaddress
import logging
import socket

import ifaddr
from zeroconf import Error, IPVersion, ServiceInfo
from zeroconf.asyncio import AsyncZeroconf

from heedful import __version__
from heedful.network import Address
from heedful.service.doorway import is_everywhere
from heedful.service.satellite.identity import Identity

log = logging.getLogger(__name__)

SERVICE = "_esphomelib._tcp.local."
_LOOK_AGAIN_S = 30.0  # at boot the network may not be up yet, and a lease can change


async def advertise(identity: Identity, address: Address) -> None:
    """Until it is cancelled."""
    while True:
        hosts, zeroconf = await asyncio.to_thread(_hosts, address), None
        try:
            if hosts:
                zeroconf = AsyncZeroconf(hosts, ip_version=IPVersion.V4Only)
                await zeroconf.async_register_service(_describe(identity, hosts, address.port))
            while hosts == await asyncio.to_thread(_hosts, address):
                await asyncio.sleep(_LOOK_AGAIN_S)
        except (OSError, Error) as error:
            log.warning(
                "the satellite cannot be announced (%r); add it in Home Assistant by its address", error
            )
            await asyncio.sleep(10 * _LOOK_AGAIN_S)
        finally:
            if zeroconf:
                await zeroconf.async_close()


def _hosts(address: Address) -> list[str]:
    if not is_everywhere(address):
        return [] if ":" in address.host else [socket.gethostbyname(address.host)]
    own = (str(ip.ip) for adapter in ifaddr.get_adapters() for ip in adapter.ips if ip.is_IPv4)
    return sorted(ip for ip in own if not ipaddress.ip_address(ip).is_loopback)


def _describe(identity: Identity, hosts: list[str], port: int) -> ServiceInfo:
    properties = {
        "mac": identity.mac,
        "friendly_name": identity.friendly_name,
        "project_name": "heedful.speaker",
        "project_version": __version__,
        "api_encryption": "Noise_NNpsk0_25519_ChaChaPoly_SHA256",
    }
    return ServiceInfo(
        SERVICE,
        f"{identity.name}.{SERVICE}",
        port,
        properties=properties,
        server=f"{identity.name}.local.",
        parsed_addresses=hosts,
    )
