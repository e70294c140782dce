"""One settings file for a laptop and a server. `environment.SETTINGS` lists what can be changed."""

import socket
from typing import Any
from urllib.parse import urlsplit

from experiments.base.assets import ASSETS_DIR

from . import environment

DATA_DIR = environment.data_folder()
PUBLIC_URL = environment.public_url()
LAN_ADDRESSES = environment.network_addresses() if environment.setting("MINIJUDGE_LAN") == "1" else []

SECRET_KEY = environment.secret_key(DATA_DIR)
DEBUG = environment.setting("MINIJUDGE_DEBUG") == "1"
LOCAL_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if LAN_ADDRESSES:
    LOCAL_HOSTS += [*LAN_ADDRESSES, socket.gethostname().lower(), f"{socket.gethostname().lower()}.local"]
ALLOWED_HOSTS = [*LOCAL_HOSTS]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
if PUBLIC_URL.startswith("https:"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = True
    SESSION_COOKIE_SECURE = True
    CSRF_COOKIE_SECURE = True
    SECURE_HSTS_SECONDS = 365 * 86_400
    SECURE_HSTS_INCLUDE_SUBDOMAINS = True
    SECURE_HSTS_PRELOAD = True
WEB_PROCESSES = environment.number("MINIJUDGE_WEB_PROCESSES", default=1, least=1)
WORKERS = environment.number("MINIJUDGE_WORKERS", default=1, least=0)

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "minijudge_web.accounts",
    "minijudge_web.safekeeping",
    "experiments",
    "experiments.rates",
    "surveys",
    "analysis",
]
MIDDLEWARE = [
    "minijudge_web.guards.proxy.BehindProxy",
    "django.middleware.security.SecurityMiddleware",
    "minijudge_web.guards.content_policy.content_policy",
    "minijudge_web.compression.CompressStaticFiles",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "minijudge_web.guards.refusals.explain_wrong_method",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    # Someone who is signed out is told so, and not that their file is too large or their form too old.
    "minijudge_web.accounts.ended_sessions.SignInRequired",
    "minijudge_web.guards.sizes.LimitSize",  # before anything reads the body
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "minijudge_web.urls"
WSGI_APPLICATION = "minijudge_web.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

_database = environment.database(DATA_DIR)
if _database["ENGINE"].endswith("sqlite3"):
    _database["OPTIONS"] = {
        # A transaction that starts by reading can't wait for the write lock later, so each takes it at once.
        "transaction_mode": "IMMEDIATE",
        "timeout": 20,
        # A commit returns only when it is on disk. macOS needs fullfsync for that. What is deleted is overwritten.
        "init_command": (
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA fullfsync=ON; PRAGMA secure_delete=ON"
        ),
    }
else:
    _database["OPTIONS"] = {"connect_timeout": 5, **_database.get("OPTIONS", {})}
DATABASES = {"default": {**_database, "CONN_MAX_AGE": None}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "sign-in"
# Cookies ignore the port, so plain names would clash with other Django sites on this computer.
SESSION_COOKIE_NAME = "minijudge_session"
CSRF_COOKIE_NAME = "minijudge_csrf"
CSRF_FAILURE_VIEW = "minijudge_web.guards.refusals.expired_form"
SIGN_UP_DOMAINS = environment.sign_up_domains()

_mail = environment.mail_account()
SENDS_MAIL = _mail is not None
MAILERS: dict[str, Any] = {"default": {}}
if _mail:
    MAILERS["default"]["OPTIONS"] = {
        "host": _mail.host,
        "port": _mail.port,
        "username": _mail.user,
        "password": _mail.password,
        "use_tls": _mail.uses_starttls,
        "use_ssl": _mail.uses_implicit_tls,
        "timeout": 30,
    }
    DEFAULT_FROM_EMAIL = _mail.sender

DATA_UPLOAD_MAX_MEMORY_SIZE = 50 * 2**20
LARGEST_ARCHIVE = 500 * 2**20

USE_I18N = False
USE_TZ = True
TIME_ZONE = "UTC"

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS_DIR / "static"]
WHITENOISE_USE_FINDERS = True
MEDIA_ROOT = DATA_DIR / "uploads"

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "minijudge_web.accounts.authentication.HashedTokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["minijudge_web.rest.BoundedJSONParser"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "minijudge_web.rest.AnyAcceptHeader",
    "DEFAULT_PAGINATION_CLASS": "rest_framework.pagination.PageNumberPagination",
    "EXCEPTION_HANDLER": "minijudge_web.rest.handle_exception",
    "DEFAULT_SCHEMA_CLASS": "minijudge_web.openapi.DescribedSchema",
    "DEFAULT_METADATA_CLASS": None,  # The OpenAPI schema describes the routes, and OPTIONS does not.
    "PAGE_SIZE": 100,
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "MiniJudge",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "SERVE_INCLUDE_SCHEMA": False,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"validatorUrl": None},  # Otherwise the page would call on swagger.io.
    "POSTPROCESSING_HOOKS": ["minijudge_web.openapi.add_typed_schemas"],
}

CELERY_BROKER_URL = environment.setting("REDIS_URL") or f"local+sqlite:///{DATA_DIR / 'queue.sqlite3'}"
CELERY_IMPORTS = ["analysis.worker", "minijudge_web.safekeeping.housekeeping"]
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = True  # Only for late acknowledgement; unset, it warns.
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
# A request never waits for a broker that is down: the job's row is kept, and a worker sends it again later.
CELERY_TASK_PUBLISH_RETRY = False
CELERY_BROKER_TRANSPORT_OPTIONS = {"max_retries": 0}
if environment.setting("REDIS_URL"):
    CELERY_BROKER_TRANSPORT_OPTIONS |= {"socket_connect_timeout": 2, "socket_timeout": 3}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"class": "minijudge_web.guards.logs.WithoutSecrets", "format": "%(asctime)s %(message)s"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {"django": {"handlers": [], "level": "ERROR"}},
}
