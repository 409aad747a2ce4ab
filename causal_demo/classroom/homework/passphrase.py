"""From the instructor's passphrase to each student's secret. Nothing here is cached or logged.

A student can test guesses against their own file, at leisure. So a passphrase must be hard to
guess, and each guess must be slow.
"""

import hashlib
import hmac
from unicodedata import normalize

from zxcvbn import zxcvbn

from causal_demo.errors import DataError

FEWEST_GUESSES = 10**13
# The longest text that zxcvbn judges.
_JUDGED = 72
_FAMOUS = "correcthorsebatterystaple"
# There is nowhere to keep a random salt: the same inputs must give the same files.
_SALT = "causal-demo homework 1: "


def class_secret(passphrase: str, assignment: str) -> bytes:
    """scrypt, with 32 MB of memory. Stray spaces and the way an accent was typed do not count."""
    words = _tidy(passphrase)
    if advice := _advice(words):
        raise DataError(
            "That passphrase is too easy to guess, and a student who guesses it has the key. "
            f"{advice}, or take 16 random characters from a password manager. "
            "Avoid sayings and the course’s name."
        )
    salt = (_SALT + _tidy(assignment).casefold()).encode()
    return hashlib.scrypt(words.encode(), salt=salt, n=2**15, r=8, p=3, maxmem=2**26, dklen=32)


def student_secret(secret: bytes, identity: str) -> bytes:
    return hmac.digest(secret, f"student {identity}".encode(), "sha256")


def check_code(secret: bytes) -> str:
    """Shows a mistyped passphrase, which would otherwise give other files in silence."""
    return hmac.digest(secret, b"check code", "sha256")[:3].hex().upper()


def _advice(words: str) -> str:
    """What would make the passphrase hard enough to guess. Empty if it is."""
    # The estimate counts each space as a surprise, which between words it is not.
    joined = words.replace(" ", "")[:_JUDGED]
    if _FAMOUS in joined.lower():
        return "It is a famous example. Pick five or more unrelated words of your own"
    if joined and zxcvbn(joined)["guesses"] >= FEWEST_GUESSES:
        return ""
    if len(words.split()) < 5:
        return "Use five or more unrelated words"
    return (
        "It has enough words, but they are very common or belong together. "
        "Put two rare ones in front, such as the name of a plant and that of a village"
    )


def _tidy(text: str) -> str:
    return " ".join(normalize("NFKC", text).split())
