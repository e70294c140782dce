from django.apps import AppConfig


class RatesConfig(AppConfig):
    name = "experiments.rates"
    label = "guards"  # Stored databases know its table and migrations by this.
