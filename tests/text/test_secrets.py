import pytest

from smartreply.text.secrets import holds_secret, masked

SECRETS = {
    "The password is tulip.": "tulip",
    "The wifi password for the guest network is correct-horse.": "horse",
    "The passphrase is purple monkey dishwasher.": "dishwasher",
    "Your new password:\nSunflower": "Sunflower",
    "I've reset your password to Winter2031!": "Winter",
    "Your password has been reset to marmalade": "marmalade",
    "Log in with password hunter2 and change it.": "hunter",
    "Use the password marmalade to get in.": "marmalade",
    "Use Xy7abc as your temporary password.": "Xy7abc",
    "PIN 4471, as before.": "4471",
    "Your verification code is 483920.": "483920",
    "The door code is tulip.": "tulip",
    "pwd=swordfish": "swordfish",
    "Charge 4111 1111 1111 1111, please.": "1111",
    "My card is 378282246310005.": "3782",
    "Pay into GB82 WEST 1234 5698 7654 32.": "WEST",
    "Mine is 078-05-1120.": "1120",
    "Here: ghp_a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8": "a1B2",
    "Open https://ann:tulip@example.com/files": "tulip",
    "Open https://example.com/reset?token=abcdef123456": "abcdef",
}


@pytest.mark.parametrize(("text", "secret"), SECRETS.items())
def test_a_secret_is_found_and_masked(text, secret):
    assert holds_secret(text)
    assert secret not in masked(text)


@pytest.mark.parametrize(
    "text",
    [
        "Your PIN is locked after five wrong tries.",
        "Your PIN is 4 digits long, and the password is case-sensitive.",
        "The password is the one that you chose.",
        "To reset your password: open Settings and tap Security.",
        "What is your password?",
        "Never share your password or PIN with anyone.",
        "You can reset your password at https://example.com/help/reset-password-in-3-steps.",
        "Use the password reset link, or call +1 555 010 4477 for a new PIN.",
        "The plan costs $1,299.00 a year. Your discount code is SAVE10.",
        "Error code 5021 means that the server is busy.",
        "The code is looking good, and the key is to keep it so.",
        "Your temporary password is {{contact.password}}.",
        "Change your password to something longer.",
        "Order 1234567890 left on 2031-04-05.",
    ],
)
def test_speaking_of_a_secret_gives_none_away(text):
    assert not holds_secret(text)


def test_masking_hides_phone_numbers_and_addresses_and_keeps_the_rest():
    text = "Call 555-010-4477 at 10:30, write to ann@example.com or come to 12 Mill Road."
    assert masked(text) == "Call <phone> at 10:30, write to <email> or come to <address>."
