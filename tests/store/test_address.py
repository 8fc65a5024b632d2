import pytest

from gofish.store.redis.address import Address, parse_address


@pytest.mark.parametrize(
    ("url", "address"),
    [
        ("redis://cache", Address(hosts=(("cache", 6379),))),
        ("redis://[::1]:7000/2", Address(hosts=(("::1", 7000),), db=2)),
        ("rediss://me:p%40ss@a:1/", Address(hosts=(("a", 1),), tls=True, username="me", password="p@ss")),
        ("unix://:pw@/run/my%20redis.sock?db=1", Address(socket_path="/run/my redis.sock", db=1, password="pw")),
        ("redis+cluster://:a,b@a:1,b:2", Address(hosts=(("a", 1), ("b", 2)), cluster=True, password="a,b")),
        (
            "rediss+cluster://a:1?ssl_ca_certs=/ca.pem",
            Address(hosts=(("a", 1),), cluster=True, tls=True, tls_options={"ssl_ca_certs": "/ca.pem"}),
        ),
        (
            "rediss://a:1?ssl_check_hostname=False",
            Address(hosts=(("a", 1),), tls=True, tls_options={"ssl_check_hostname": False}),
        ),
    ],
)
def test_each_form_is_read(url, address):
    assert parse_address(url) == address


@pytest.mark.parametrize(
    "url",
    [
        *("hunter2", "http://:hunter2@a", "redis://:hunter2@", "redis://:hunter2@a:port", "redis://:hunter2@a,b"),
        *(
            "redis://:hunter2/x@a",
            "rediss://:hunter2@a?ssl_check_hostname=perhaps",
            "redis://:hunter2@a?retry=3",
            "redis+cluster://:hunter2@a/1",
            "unix://:hunter2@a.sock",
        ),
    ],
)
def test_a_bad_url_is_refused_without_being_quoted(url):
    with pytest.raises(ValueError, match=r"^(must|may|takes) (?!.*hunter2)"):
        parse_address(url)


def test_an_address_never_prints_its_password():
    address = parse_address("redis://:hunter2@a:1")
    assert (str(address), "hunter2" in repr(address)) == ("a:1", False)
