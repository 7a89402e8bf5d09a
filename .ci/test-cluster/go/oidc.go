package main

import (
	"bytes"
	"crypto/tls"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"sync"
	"time"

	"github.com/oauth2-proxy/mockoidc"
)

// oidcProvider is the issuer https://HOST/oidc, for the client `ray` with the secret `secret`. It believes whoever says
// who they are, by the query `user=NAME&group=NAME`: /login gives a browser a session and sends it on to `next`, and
// /token prints an ID token. Port 8080 serves the same without TLS.
func oidcProvider() error {
	if len(os.Args) != 4 {
		return errors.New("give the host, and the files of its certificate and key")
	}
	certificate, err := tls.LoadX509KeyPair(os.Args[2], os.Args[3])
	if err != nil {
		return err
	}
	provider, err := mockoidc.NewServer(nil)
	if err != nil {
		return err
	}
	provider.ClientID, provider.ClientSecret, provider.AccessTTL = "ray", "secret", time.Hour
	config := &tls.Config{Certificates: []tls.Certificate{certificate}}
	// Only Start makes the library's handlers, and it takes the issuer's name from its listener.
	unused, err := tls.Listen("tcp", "127.0.0.1:0", config)
	if err != nil {
		return err
	}
	if err := provider.Start(unused, config); err != nil {
		return err
	}
	provider.Server.Addr = os.Args[1]

	handler := withUsers(provider)
	failed := make(chan error)
	go func() { failed <- http.ListenAndServe(":8080", handler) }()
	go func() { failed <- http.ListenAndServeTLS(":8443", os.Args[2], os.Args[3], handler) }()
	return <-failed
}

func withUsers(provider *mockoidc.MockOIDC) http.Handler {
	user := func(query url.Values) mockoidc.User {
		name := query.Get("user")
		return &mockoidc.MockUser{Subject: name, Email: name, EmailVerified: true, Groups: query["group"]}
	}
	library, paths := provider.Server.Handler, http.NewServeMux()
	paths.Handle("/", library)
	paths.HandleFunc("/login", func(w http.ResponseWriter, r *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "session", Value: r.URL.RawQuery})
		http.Redirect(w, r, r.FormValue("next"), http.StatusFound)
	})
	paths.HandleFunc("/token", func(w http.ResponseWriter, r *http.Request) {
		session := mockoidc.Session{Scopes: []string{"email", "groups"}, User: user(r.URL.Query())}
		config := provider.Config()
		if audience := r.FormValue("audience"); audience != "" {
			config.ClientID = audience
		}
		token, err := session.IDToken(config, provider.Keypair, provider.Now())
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
		}
		fmt.Fprint(w, token)
	})
	paths.HandleFunc(mockoidc.AuthorizationEndpoint, func(w http.ResponseWriter, r *http.Request) {
		session, err := r.Cookie("session")
		if err != nil {
			http.Error(w, "Log in first", http.StatusUnauthorized)
			return
		}
		query, _ := url.ParseQuery(session.Value)
		provider.QueueUser(user(query))
		library.ServeHTTP(w, r)
	})
	// The library knows no basic authentication of a client, and gives a token's lifetime in nanoseconds.
	paths.HandleFunc(mockoidc.TokenEndpoint, func(w http.ResponseWriter, r *http.Request) {
		if client, secret, has := r.BasicAuth(); has && r.ParseForm() == nil {
			r.Form.Set("client_id", client)
			r.Form.Set("client_secret", secret)
		}
		answer := httptest.NewRecorder()
		library.ServeHTTP(answer, r)
		maps.Copy(w.Header(), answer.Header())
		w.WriteHeader(answer.Code)
		lifetime := func(count any) []byte { return fmt.Appendf(nil, `"expires_in":%v`, count) }
		ttl := provider.AccessTTL
		w.Write(bytes.Replace(answer.Body.Bytes(), lifetime(ttl.Nanoseconds()), lifetime(ttl.Seconds()), 1))
	})
	// The library's sessions and its queue of users are not for several requests at once.
	var lock sync.Mutex
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		lock.Lock()
		defer lock.Unlock()
		paths.ServeHTTP(w, r)
	})
}
