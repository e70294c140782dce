import hashlib
import secrets
import uuid
from datetime import timedelta
from typing import ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.hashers import make_password
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import constant_time_compare, salted_hmac

LINK_LIFETIME = timedelta(days=7)
LONGEST_SENDING = timedelta(minutes=5)


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> User:
        return self.get(email=(username or "").strip().lower())

    def find_or_add(self, email: str) -> User:
        """A new account has no password, so only a token or a link opens it."""
        user, _ = self.get_or_create(email=email.strip().lower(), defaults={"password": make_password(None)})
        return user

    def create_user(self, email: str, password: str | None = None, is_admin: bool = False) -> User:
        return self.create(email=email.strip().lower(), password=make_password(password), is_admin=is_admin)

    def create_superuser(self, email: str, password: str | None = None) -> User:
        return self.create_user(email, password, is_admin=True)


class User(AbstractBaseUser):
    email = models.EmailField(unique=True)
    is_active = models.BooleanField(default=True)
    is_admin = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    objects: ClassVar[UserManager] = UserManager()
    USERNAME_FIELD = EMAIL_FIELD = "email"

    def end_links(self, ending: PasswordLink.Ending) -> None:
        self.password_links.working().update(ending=ending)


class PasswordLinkQuerySet(models.QuerySet["PasswordLink"]):
    def working(self) -> PasswordLinkQuerySet:
        return self.filter(ending="", created_at__gt=timezone.now() - LINK_LIFETIME)

    def find(self, number: str) -> PasswordLink | None:
        could_be_an_id = number.isdecimal() and len(number) < 19  # A longer one would overflow the column.
        return self.filter(pk=number).first() if could_be_an_id else None


class PasswordLink(models.Model):
    """A link for choosing a password. Its row outlives it, so that its page can say why it no longer works."""

    class Ending(models.TextChoices):
        USED = "used"
        REPLACED = "replaced"
        EXPIRED = "expired"  # never stored, since the date shows it
        CLOSED = "closed"
        PASSWORD_CHANGED = "password-changed"
        SIGNED_IN = "signed-in"

    user = models.ForeignKey(User, models.CASCADE, related_name="password_links")
    made_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")  # on the People page
    created_at = models.DateTimeField(auto_now_add=True)
    ending = models.CharField(max_length=20, blank=True)

    objects = PasswordLinkQuerySet.as_manager()

    @classmethod
    def issue(cls, user: User, made_by: User | None = None) -> PasswordLink:
        link = cls.objects.create(user=user, made_by=made_by)
        link.end_earlier_ones()
        return link

    def end_earlier_ones(self) -> None:
        self.user.password_links.working().filter(pk__lt=self.pk).update(ending=self.Ending.REPLACED)

    @property
    def secret(self) -> str:
        """It comes from the site's secret key, so a copy of the database opens nothing."""
        identity = f"{self.pk} {self.user_id} {self.created_at.isoformat()}"
        return salted_hmac("password link", identity, algorithm="sha256").hexdigest()[:32]

    def has_secret(self, secret: str) -> bool:
        return constant_time_compare(secret, self.secret)

    @property
    def path(self) -> str:
        return reverse("set-password", args=[self.pk, self.secret])

    @property
    def why_ended(self) -> str:
        """An `Ending`, or nothing while the link works."""
        if not self.user.is_active:
            return self.Ending.CLOSED
        if not self.ending and self.created_at <= timezone.now() - LINK_LIFETIME:
            return self.Ending.EXPIRED
        return self.ending


class MailingQuerySet(models.QuerySet["Mailing"]):
    def find(self, key: str) -> Mailing | None:
        try:
            return self.filter(key=uuid.UUID(key)).first()
        except ValueError:
            return None


class Mailing(models.Model):
    """How the sending of one message went, for the page that asked for it. It holds no address."""

    class State(models.TextChoices):
        SENDING = "sending"
        SENT = "sent"
        FAILED = "failed"

    key = models.UUIDField(primary_key=True, default=uuid.uuid4)
    state = models.CharField(max_length=10, default=State.SENDING)
    created_at = models.DateTimeField(auto_now_add=True)

    objects = MailingQuerySet.as_manager()

    @property
    def was_interrupted(self) -> bool:
        return self.state == self.State.SENDING and self.created_at < timezone.now() - LONGEST_SENDING


class ApiToken(models.Model):
    """Only a digest is kept, so a copy of the database opens nothing."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)

    @staticmethod
    def digest_of(secret: str) -> str:
        return hashlib.sha256(secret.encode()).hexdigest()

    @classmethod
    def issue(cls, user: User, name: str) -> str:
        secret = secrets.token_hex(24)
        cls.objects.create(user=user, name=name, digest=cls.digest_of(secret))
        return secret
