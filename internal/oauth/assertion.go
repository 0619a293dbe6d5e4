package oauth

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"encoding/json/v2"
	"encoding/pem"
	"errors"
	"time"

	"guardproof/internal/hint"
)

// assertion returns the short-lived JWT with which a client proves that it
// holds its key (RFC 7523).
func assertion(c Client, issuer string) (string, error) {
	var key any
	if block, _ := pem.Decode([]byte(c.Key)); block != nil {
		key, _ = x509.ParsePKCS8PrivateKey(block.Bytes) // a bad key is refused below
	}
	encode := base64.RawURLEncoding.EncodeToString
	now := time.Now().Unix()
	claims, _ := json.Marshal(map[string]any{"iss": c.ID, "sub": c.ID, "aud": issuer, "jti": rand.Text(), "iat": now, "exp": now + 120})
	unsigned := func(algorithm string) (string, []byte) {
		text := encode([]byte(`{"typ":"JWT","alg":"`+algorithm+`"}`)) + "." + encode(claims)
		digest := sha256.Sum256([]byte(text))
		return text, digest[:]
	}
	if key, ok := key.(*rsa.PrivateKey); ok {
		text, digest := unsigned("RS256")
		signature, err := rsa.SignPKCS1v15(nil, key, crypto.SHA256, digest)
		return text + "." + encode(signature), err
	}
	if key, ok := key.(*ecdsa.PrivateKey); ok && key.Curve == elliptic.P256() {
		text, digest := unsigned("ES256")
		r, s, err := ecdsa.Sign(rand.Reader, key, digest)
		if err != nil {
			return "", err
		}
		return text + "." + encode(append(r.FillBytes(make([]byte, 32)), s.FillBytes(make([]byte, 32))...)), nil
	}
	return "", hint.With(errors.New("the client's key is not an RSA or P-256 key in PKCS #8"), "convert it with: openssl pkcs8 -topk8 -nocrypt")
}
