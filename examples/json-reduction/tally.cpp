// Counts the events of a JSON log by severity, with one OpenMP task for each event.
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

namespace audit {

struct Event {
  int severity;
  std::string source;
};

class Log {
public:
  explicit Log(const std::string &text) {
    for (const auto &entry : nlohmann::json::parse(text))
      events.push_back({entry.value("severity", 0), entry.at("source").get<std::string>()});
  }

  template <typename Count> nlohmann::json tally(int levels) const {
    std::vector<Count> counts(levels);
    Count *bins = counts.data();
#pragma omp taskgroup task_reduction(+ : bins[0 : levels])
    for (const Event &event : events) {
      const int level = event.severity % levels;
#pragma omp task in_reduction(+ : bins[0 : levels]) firstprivate(level)
      bins[level]++;
    }
    return {{"levels", levels}, {"counts", counts}};
  }

private:
  std::vector<Event> events;
};

std::string summary(const std::string &text) { return Log(text).tally<long>(8).dump(2); }

} // namespace audit
