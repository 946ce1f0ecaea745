#ifndef WEATHER_H
#define WEATHER_H

#define DAYS 8

extern const int readings[DAYS];

/* Returns the exit status for a test. */
int expect(long actual, long expected);

void solve(double *work, int size);

#endif
