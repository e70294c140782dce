"""A mail server that asks for a password and keeps what it is sent. Debian's Python runs it, for its aiosmtpd."""

import asyncio
import ssl
import sys

from aiosmtpd.handlers import Mailbox
from aiosmtpd.smtp import SMTP, AuthResult


class Keeper(Mailbox):
    async def handle_DATA(self, server, session, envelope):
        # Some servers refuse only once they have read the whole message.
        if any(address.startswith("refused@") for address in envelope.rcpt_tos):
            return "554 Message refused"
        return await super().handle_DATA(server, session, envelope)


async def serve(port, security, certificate, key, user, password, maildir):
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain(certificate, key)

    def check_password(server, session, envelope, mechanism, given):
        return AuthResult(success=(given.login.decode(), given.password.decode()) == (user, password), handled=False)

    def conversation():
        options = {"tls_context": tls, "require_starttls": True} if security == "starttls" else {}
        return SMTP(
            Keeper(maildir),
            hostname="localhost",
            authenticator=check_password,
            auth_required=True,
            auth_require_tls=security == "starttls",  # It doesn't notice TLS that it didn't start.
            **options,
        )

    outer_tls = tls if security == "implicit" else None
    server = await asyncio.get_running_loop().create_server(conversation, "127.0.0.1", int(port), ssl=outer_tls)
    await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(serve(*sys.argv[1:]))
