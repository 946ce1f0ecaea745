// Scales a series of readings on the device, and works out a level for alarms from the last one.
#include <cstdio>
#include <numeric>
#include <vector>

class Monitor {
public:
  explicit Monitor(int count) : readings(count) {
    for (int i = 0; i < count; ++i) readings[i] = i * 7 % 23 + 1;
  }

  void scale(int factor) {
    int *r = readings.data();
    const int n = readings.size();
#pragma omp target teams distribute parallel for map(tofrom : r[0:n])
    for (int i = 0; i < n; ++i) r[i] *= factor;
  }

  int alarmLevel(int limit) const {
    const int *r = readings.data();
    const int n = readings.size();
    int last = 0;
#pragma omp target parallel for schedule(guided) lastprivate(last) map(to : r[0:n]) map(tofrom : last)
    for (int i = 0; i < n; ++i) last = r[i] + limit;
    return last;
  }

  long total() const { return std::accumulate(readings.begin(), readings.end(), 0L); }

private:
  std::vector<int> readings;
};

int main() {
  Monitor monitor(100);
  monitor.scale(2);
  std::printf("total %ld, alarm level %d\n", monitor.total(), monitor.alarmLevel(46));
}
