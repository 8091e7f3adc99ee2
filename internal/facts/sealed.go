package facts

// Sealed is personal data encrypted to identity's public key. It opens only for
// the tenant and the subject that it was sealed for.
type Sealed []byte
