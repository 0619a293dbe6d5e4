package acs

import (
	"bytes"
	"cmp"
	"crypto/hkdf"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"strings"

	"guardproof/internal/files"
	"guardproof/internal/hint"
	"guardproof/internal/rawjson"
)

// HMAC is the one signature algorithm that every implementation has.
const HMAC = "HMAC-SHA256"

// DefaultKeyID names a key that was given no name.
const DefaultKeyID = "default"

// SecretLength is the least number of bytes in a secret.
const SecretLength = 32

// Why Verify refuses.
var (
	ErrUnsigned     = errors.New("the message has no signature")
	ErrUnknownKey   = errors.New("the signature's key_id is not known")
	ErrBadSignature = errors.New("the signature does not match")
)

// Key is a secret that a Guardian shares with its clients.
type Key struct {
	ID     string
	Secret []byte
}

// ReadKey reads a file that holds a secret in standard base64.
func ReadKey(path, id string) (*Key, error) {
	text, err := files.ReadText(path, 1<<20)
	if err != nil {
		return nil, err
	}
	secret, err := base64.StdEncoding.DecodeString(strings.TrimSpace(string(text)))
	if err != nil || len(secret) < SecretLength {
		return nil, hint.With(fmt.Errorf("%s does not hold %d or more bytes in base64", path, SecretLength), "make a key with: openssl rand -base64 32")
	}
	return &Key{id, secret}, nil
}

func (k *Key) forSession(session string) ([]byte, error) {
	return hkdf.Key(sha256.New, k.Secret, nil, session, sha256.Size)
}

// mac signs the RFC 8785 form of an envelope.
func (k *Key) mac(envelope []byte, session string) (string, error) {
	canonical := jsontext.Value(bytes.Clone(envelope))
	if err := canonical.Canonicalize(); err != nil {
		return "", fmt.Errorf("the message has no canonical form: %w", err)
	}
	key, err := k.forSession(session)
	if err != nil {
		return "", err
	}
	mac := hmac.New(sha256.New, key)
	mac.Write(canonical)
	return base64.StdEncoding.EncodeToString(mac.Sum(nil)), nil
}

// signatureHolder returns the member of an envelope that carries its signature.
func signatureHolder(envelope rawjson.Value) rawjson.Value {
	return cmp.Or(envelope.Get("params"), envelope.Get("result"), envelope.Get("error"))
}

// Sign returns an unsigned envelope with its signature added.
func (k *Key) Sign(raw []byte, session string) ([]byte, error) {
	envelope, err := rawjson.Parse(raw)
	if err != nil {
		return nil, err
	}
	holder := signatureHolder(envelope)
	if holder.Kind() != rawjson.Object {
		return nil, errors.New("the message has no params, result or error to hold a signature")
	}
	value, err := k.mac(raw, session)
	if err != nil {
		return nil, err
	}
	members := holder.Raw()[1:]
	signed := fmt.Appendf(nil, `{"signature":{"algorithm":%q,"value":%q,"key_id":%s}`, HMAC, value, rawjson.Quote(k.ID))
	if len(bytes.TrimSpace(members)) > len("}") {
		signed = append(signed, ',')
	}
	return envelope.Edited(rawjson.Edit{Old: holder, New: append(signed, members...)}), nil
}

// Verify checks an envelope's signature.
func (k *Key) Verify(envelope rawjson.Value, session string) error {
	holder := signatureHolder(envelope)
	signature := holder.Get("signature")
	if !signature.Exists() {
		return ErrUnsigned
	} else if signature.Get("key_id").Text() != k.ID {
		return ErrUnknownKey
	}
	wanted, err := k.mac(envelope.Edited(rawjson.Edit{Old: holder, New: holder.Without("signature")}), session)
	if err == nil && (signature.Get("algorithm").Text() != HMAC || !hmac.Equal([]byte(signature.Get("value").Text()), []byte(wanted))) {
		return ErrBadSignature
	}
	return err
}
