/** The public key in the manifest. It fixes the extension's ID, which the native host's manifest must name. */
export const EXTENSION_KEY: string =
  'MIIBIjANBgkqhkiG9w0BAQEFAAOCAQ8AMIIBCgKCAQEAynOqJxYyBuZI8a+JrU2keuvm+cqzrmEntpV5nYRum3Wv4NTEFbYghk8lQvovDKrGj68mcy3/NWijoitZ8B9vpP97U0+LgSG+HRX0Q7W18GjgHijNBu37ExLoHkyoKCqEP86wE4KlXGbpBIw1igP9hBOwPwXvTnBOPYiVQk/atkAf/xcTa64PDHq0vGruE3zOXGkE238neCY60RZChqcAnA0QiMi1cGsKYoQS7JKj+GGF83vi4xX4xH2Ywnuh3CSLxztpja9MtXWKpYARcfVh0Nzwza5GyKDp615a6fOHNOxk2FhUxysB31W/P5/7dTMon8y57S3A0ar7fx4hq/hECwIDAQAB'
export const EXTENSION_ID: string = 'eaagdkikmbghiheepeibbbgoolobgbac'
export const NATIVE_HOST_NAME: string = 'dev.tabreins.host'
/** Raised only when a message between client, host and extension changes in a way that the other side cannot ignore. */
export const LINK_VERSION: number = 1
/** The build replaces this in the extension's code with a hash of all its files, which it also writes to BUILD_FILE. */
export const BUILD_MARK: string = '__TABREINS_BUILD__'
export const BUILD_FILE: string = 'build.json'

/** The port by which an owned page notices that the service worker has stopped. Nothing is sent on it. */
export const LIFELINE_PORT: string = 'lifeline'
