#include "lsp/server.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "base/text.hpp"
#include "editing/notations.hpp"
#include "lsp/checking/checks.hpp"
#include "lsp/protocol/publisher.hpp"
#include "lsp/protocol/requests.hpp"
#include "lsp/text/uri.hpp"

namespace lockstep::lsp {
namespace {

/// Takes the editor's messages in order. Only when none is waiting does it read the files that have changed.
class Server {
  public:
    explicit Server(const Setup& setup)
        : setup_(setup), client_(setup.send), checks_(setup.program, project_, client_, inbox_) {}

    bool is_shut_down() const { return phase_ == Phase::shut_down; }

    void run() {
        using std::chrono_literals::operator""ms;
        Budget signals;
        while (true) {
            signals.poll();
            const std::optional<Message> message = inbox_.take(has_chores_ ? 0ms : 250ms);
            if (!message) {
                has_chores_ = has_chores_ && phase_ == Phase::running && do_chore();
            } else if (message->method == "exit" && message->id.is_null()) {
                return;
            } else {
                handle(*message);
                has_chores_ = true;
            }
        }
    }

  private:
    enum class Phase : std::uint8_t { starting, running, shut_down };

    void handle(const Message& message) {
        if (message.task) {
            message.task();
        } else if (message.error) {
            client_.refuse(message.id, *message.error);
        } else if (message.method.empty()) {
            client_.take_response(message.id, message.params);
        } else if (!message.id.is_null()) {
            respond(message);
        } else if (phase_ == Phase::running) {
            try {
                notice(message.method, message.params);
            } catch (const std::exception& problem) {
                client_.log(Client::Urgency::error, fmt::format("{} was ignored: {}", message.method, problem.what()));
            }
        }
    }

    void respond(const Message& request) {
        Json result;
        std::optional<ProtocolError> error;
        try {
            result = result_of(request.method, request.params);
        } catch (const ProtocolError& problem) {
            error = problem;
        } catch (const Json::exception& problem) {
            error = {ErrorCode::invalid_params, problem.what()};
        } catch (const Refusal& refusal) {
            error = {ErrorCode::request_failed, refusal.what()};
        } catch (const InputError& problem) {
            error = {ErrorCode::request_failed, problem.what()};
        } catch (const Stopped& stop) {
            error = {ErrorCode::request_failed, fmt::format("stopped {}", stop.what())};
        } catch (const std::exception& fault) {
            error = {ErrorCode::internal_error, fmt::format("internal error: {}", fault.what())};
        }
        error ? client_.refuse(request.id, *error) : client_.reply(request.id, std::move(result));
    }

    Json result_of(const std::string& method, const Json& params) {
        if (phase_ == Phase::starting) {
            if (method != "initialize") {
                throw ProtocolError(ErrorCode::not_initialized, "'initialize' comes first");
            }
            return initialize(params);
        }
        if (phase_ == Phase::shut_down || method == "initialize") {
            throw ProtocolError(ErrorCode::invalid_request,
                                is_shut_down() ? "the server is shut down" : "the server is initialized already");
        }
        Json result;
        if (method == "shutdown") {
            checks_.forget([](const std::string&, const Checks::Check&) { return true; });
            phase_ = Phase::shut_down;
        } else if (!inbox_.run(reading_limits,
                               [&] { result = answer(method, params, project_, checks_, abilities_); })) {
            throw ProtocolError(ErrorCode::request_cancelled, "the request was cancelled");
        }
        return result;
    }

    Json initialize(const Json& params) {
        abilities_ = Abilities(params.at("capabilities"));
        for (const char* const path : {"/rootUri", "/workspaceFolders/0/uri"}) {
            if (const Json& uri = lookup(params, path); uri.is_string()) {
                root_ = path_of_uri(uri.get<std::string>());
            }
        }
        configure(lookup(params, "/initializationOptions"));
        phase_ = Phase::running;
        return {{"capabilities", server_capabilities(abilities_)}, {"serverInfo", {{"name", "lockstep"}}}};
    }

    void configure(const Json& settings) {
        const auto setting = [&](const char* path, const char* wanted, const auto& is_valid) {
            const Json& value = lookup(settings, path);
            if (value.is_null() || is_valid(value)) {
                return value;
            }
            client_.show(Client::Urgency::warning, fmt::format("Lockstep's setting '{}' must be {}", path + 1, wanted));
            return Json();
        };
        const auto is_amount = [](const Json& value) { return value.is_number() && value >= 0.001 && value <= 1e7; };
        const auto is_list = [](const Json& value) {
            return value.is_array() && std::all_of(value.begin(), value.end(), std::mem_fn(&Json::is_string));
        };
        checks_on_save_ = setting("/checkOnSave", "true or false", std::mem_fn(&Json::is_boolean)) != false;
        const Json seconds = setting("/timeLimit", "a positive number of seconds", is_amount);
        checks_.seconds =
            seconds.is_null() ? setup_.limits.timeout.value_or(default_time).count() : seconds.get<double>();
        const Json megabytes = setting("/memoryLimit", "a positive number of megabytes", is_amount);
        checks_.bytes = megabytes.is_null() ? setup_.limits.max_memory.value_or(default_memory)
                                            : static_cast<std::uint64_t>(megabytes.get<double>() * (1 << 20));
        std::vector<std::string>& languages = project_.workspace.languages;
        languages.clear();
        std::ranges::transform(setup_.languages, std::back_inserter(languages), plain_path);
        for (const Json& file : setting("/languages", "a list of files", is_list)) {
            languages.push_back(plain_path(root_ / file.get<std::string>()));
        }
        project_.invalidate();
    }

    void notice(const std::string& method, const Json& params) {
        if (method == "textDocument/didOpen") {
            open(params.at("textDocument"));
        } else if (method == "textDocument/didChange") {
            change(project_.opened(uri_in(params)), params);
        } else if (method == "textDocument/didSave") {
            save(project_.opened(uri_in(params)).path);
        } else if (method == "textDocument/didClose") {
            const std::string path = project_.opened(uri_in(params)).path;
            project_.documents.erase(path);
            note_change(path);
        } else if (method == "workspace/didChangeConfiguration" && lookup(params, "/settings/lockstep").is_object()) {
            configure(params["settings"]["lockstep"]);
        } else if (method == "workspace/didChangeWatchedFiles") {
            for (const Json& event : params.at("changes")) {
                const std::string path = path_of_uri(event.at("uri").get<std::string>());
                if (!project_.documents.contains(path)) {
                    note_change(path);
                    project_.invalidate();  // a new file may be what another was missing
                }
            }
        } else if (method == "window/workDoneProgress/cancel") {
            checks_.forget([&](const std::string&, const Checks::Check& check) {
                return check.is_running && params.at("token") == check.number;
            });
        } else if (method == "initialized" && abilities_.watching) {
            watch_files();
        }
    }

    void watch_files() {
        Json watchers;
        for (const editing::Notation& notation : editing::all_notations()) {
            if (!notation.ending.empty()) {
                watchers.push_back({{"globPattern", fmt::format("**/*{}", notation.ending)}});
            }
        }
        Json registration{{"id", "files"}, {"method", "workspace/didChangeWatchedFiles"}};
        registration["registerOptions"]["watchers"] = std::move(watchers);
        client_.ask("client/registerCapability", {{"registrations", Json::array({registration})}});
    }

    static std::int64_t version_of(const Json& document) {
        if (!document.at("version").is_number_integer()) {
            throw ProtocolError(ErrorCode::invalid_params, "a version is a whole number");
        }
        return document["version"].get<std::int64_t>();
    }

    void open(const Json& item) {
        const auto uri = item.at("uri").get<std::string>();
        in_front_ = path_of_uri(uri);
        project_.documents[in_front_] = {uri, in_front_, version_of(item),
                                         std::make_shared<const std::string>(item.at("text").get<std::string>())};
        project_.documents[in_front_].is_saved() ? project_.invalidate(in_front_) : note_change(in_front_);
    }

    /// All of the changes are made, or none.
    void change(Document& document, const Json& params) {
        const std::int64_t version = version_of(params["textDocument"]);
        if (version < document.version) {
            throw Refusal(fmt::format("version {} is older than version {}", version, document.version));
        }
        std::shared_ptr<const std::string> text = document.text;
        for (const Json& one : params.at("contentChanges")) {
            const auto& piece = one.at("text").get_ref<const std::string&>();
            const Json& range = lookup(one, "/range");
            text =
                std::make_shared<const std::string>(range.is_null() ? piece : edited(*text, range_from(range), piece));
        }
        document.text = std::move(text);
        document.version = version;
        in_front_ = document.path;
        note_change(document.path);
    }

    void note_change(const std::string& path) {
        project_.invalidate(path);
        checks_.forget([&](const std::string& checked, const Checks::Check& check) {
            return checked == path ||
                   std::ranges::any_of(check.files, [&](const auto& file) { return is_same_file(file.first, path); });
        });
        to_check_.erase(path);
    }

    void save(const std::string& path) {
        project_.invalidate();  // not every editor tells of changes on the disk
        for (const auto& [other, document] : project_.documents) {
            if (checks_on_save_ && (other == path || (document.reading && document.reading->reads(path)))) {
                to_check_.insert(other);
            }
        }
    }

    /// Reads one stale document, or else starts the checks that are due. Returns whether there may be more to do.
    bool do_chore() {
        auto& documents = project_.documents;
        auto stale = documents.find(in_front_);
        if (stale == documents.end() || !stale->second.is_stale) {
            stale = std::ranges::find_if(documents, [](const auto& entry) { return entry.second.is_stale; });
        }
        if (stale != documents.end()) {
            const std::shared_ptr<const Reading> old = stale->second.reading;  // it is freed after the editor has heard
            if (read(stale->second)) {
                publisher_.publish();
            }
            return true;
        }
        checks_.forget_outdated();
        for (const std::string& path : std::exchange(to_check_, {})) {
            checks_.start(documents.at(path), abilities_.progress);
        }
        publisher_.publish();
        return false;
    }

    /// Returns false if an edit came between.
    bool read(Document& document) {
        try {
            return inbox_.run(reading_limits, [&] { project_.read(document, false); });
        } catch (const Stopped& stop) {
            document.stopped = fmt::format("stopped {}", stop.what());
        } catch (const std::exception& fault) {
            document.stopped = fmt::format("ended in an internal error: {}", fault.what());
        }
        document.is_stale = false;
        return true;
    }

    static constexpr std::chrono::duration<double> default_time{10};
    static constexpr std::uint64_t default_memory = std::uint64_t{2} << 30;

    const Setup& setup_;
    Phase phase_ = Phase::starting;
    Abilities abilities_;
    std::filesystem::path root_;
    bool checks_on_save_ = true;

    Project project_;
    std::string in_front_;  // the document that was edited last
    std::set<std::string> to_check_;
    bool has_chores_ = false;

    Client client_;
    Inbox inbox_;
    Checks checks_;
    Publisher publisher_{project_, checks_, abilities_, client_};
};

}  // namespace

bool serve(const Setup& setup) {
    Server server(setup);
    until_stopped([&] { server.run(); });
    return server.is_shut_down();
}

}  // namespace lockstep::lsp
