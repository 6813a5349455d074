"""A torch process group whose servers listen on their node's own address, where torch's take every one."""

import ipaddress
import os
import socket
from datetime import timedelta

import psutil
import torch
import torch.distributed as dist

TIMEOUT = timedelta(minutes=30)


class Rendezvous:
    """Every rank makes one. The first opens it and tells the others the address; then all join."""

    def __init__(self, host: str) -> None:
        self._host = host
        self._listener: socket.socket | None = None

    def open(self) -> tuple[str, int]:
        family = socket.AF_INET6 if ":" in self._host else socket.AF_INET
        self._listener = socket.create_server((self._host, 0), family=family)
        return self._host, self._listener.getsockname()[1]

    def join(self, address: tuple[str, int], rank: int, size: int, device: str) -> None:
        # DeepSpeed reads these. Ray shows each rank its own GPU alone, as number 0.
        os.environ.update(RANK=str(rank), WORLD_SIZE=str(size), LOCAL_RANK="0")
        if ipaddress.ip_address(self._host).is_loopback:
            cards = psutil.net_if_addrs().items()
            loopback = next(
                name for name, links in cards if any(link.address == self._host for link in links)
            )
            os.environ.update(GLOO_SOCKET_IFNAME=loopback, NCCL_SOCKET_IFNAME=loopback)
        if device == "cuda":
            torch.cuda.set_device(0)
        descriptor = self._listener.detach() if self._listener else None
        store = dist.TCPStore(*address, size, rank == 0, TIMEOUT, master_listen_fd=descriptor)  # type: ignore[attr-defined]
        backend, card = ("nccl", 0) if device == "cuda" else ("gloo", None)
        dist.init_process_group(
            backend, store=store, rank=rank, world_size=size, timeout=TIMEOUT, device_id=card
        )
