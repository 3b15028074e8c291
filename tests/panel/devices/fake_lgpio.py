"""Stands in for the lgpio module under gpiozero's real LGPIOFactory, with the same names and return values."""

from types import SimpleNamespace

_PULL_UP, _OUTPUT = 32, 2


class Error(Exception):
    pass


class FakeLgpio:
    SET_PULL_NONE, SET_PULL_UP, SET_PULL_DOWN = 128, _PULL_UP, 64
    RISING_EDGE, FALLING_EDGE, BOTH_EDGES = 1, 2, 3
    error = Error

    def __init__(self, labels):
        self.labels, self.open_chips, self.busy, self.grounded = labels, [], set(), set()
        self.modes, self.levels, self.debounce, self.callbacks, self.pwm = {}, {}, {}, {}, {}

    def gpiochip_open(self, gpiochip):
        if self.labels[gpiochip] is None:
            raise Error("can not open gpiochip")
        self.open_chips.append(gpiochip)
        return gpiochip

    def gpiochip_close(self, handle):
        self.open_chips.remove(handle)

    def gpio_get_chip_info(self, handle):
        return [0, 54, f"gpiochip{handle}", self.labels[handle]]

    def gpio_claim_input(self, handle, gpio, flags=0):
        if gpio in self.busy:
            raise Error("GPIO busy")
        self.modes[gpio], self.levels[gpio] = flags, int(bool(flags & _PULL_UP))

    def gpio_claim_output(self, handle, gpio):
        self.modes[gpio], self.levels[gpio] = _OUTPUT, 0

    def gpio_claim_alert(self, handle, gpio, edges, flags):
        self.modes[gpio] = flags

    def gpio_free(self, handle, gpio):
        del self.modes[gpio]

    def gpio_get_mode(self, handle, gpio):
        return self.modes[gpio]

    def gpio_read(self, handle, gpio):
        return 0 if gpio in self.grounded else self.levels[gpio]

    def gpio_write(self, handle, gpio, level):
        if gpio in self.busy:
            raise Error("GPIO busy")
        self.levels[gpio] = int(level)

    def gpio_set_debounce_micros(self, handle, gpio, micros):
        self.debounce[gpio] = micros

    def tx_pwm(self, handle, gpio, frequency, duty):
        """Only a frequency of 0 stops the pulses, and it is an error when there are none."""
        if frequency:
            self.pwm[gpio] = frequency, duty
        elif self.pwm.pop(gpio, None) is None:
            raise Error("bad PWM micros")

    def callback(self, handle, gpio, edge, func):
        self.callbacks[gpio] = func
        return SimpleNamespace(cancel=lambda: self.callbacks.pop(gpio, None))

    def finger(self, gpio, down):
        """On the caller's thread, which plays lgpio's one callback thread."""
        (self.grounded.add if down else self.grounded.discard)(gpio)
        self.callbacks[gpio](0, gpio, int(not down), 0)
