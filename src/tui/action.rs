//! The one table of actions. Dispatch, the footer, help, the palette and `docs/keys.md` all come from it.

use crate::base::keyword::keywords;

keywords! {
    pub enum Group {
        Deciding = "Deciding", Reviewing = "Reviewing", Proving = "Proving", Releasing = "Releasing", Reading = "Reading", Moving = "Moving", Views = "Views", General = "General", Dialogs = "In a dialog",
    }
}

pub struct Entry {
    pub action: Action,
    pub group: Group,
    pub(super) keys: &'static str,
    /// For the footer.
    pub label: &'static str,
    pub description: &'static str,
}

macro_rules! actions {
    ($($group:ident { $($action:ident $keys:literal $label:literal $description:literal;)+ })+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Action { $($($action),+),+ }

        pub const TABLE: &[Entry] = &[$($(
            Entry { action: Action::$action, group: Group::$group, keys: $keys, label: $label, description: $description }
        ),+),+];
    };
}

// Actions may share a key: the first that is usable on the selected item takes it.
actions! {
    Deciding {
        Resolve "enter" "resolve" "Answer the decision";
        Decide "enter" "decide" "Approve or reject the harness gate";
        Confirm "enter" "confirm" "Confirm acts made outside signoff";
        Defer "d" "defer" "Defer the decision";
        Reject "x" "reject" "Reject the decision or gate";
        Reopen "x" "reopen" "Reopen decisions answered outside signoff";
        Accept "a" "accept" "Let the item stand, with a reason";
        Escalate "shift-e" "escalate" "Raise the tier to high";
        Baseline "b" "baseline" "Record rule violations as accepted debt";
        WriteSummary "w" "write" "Write the owner summary";
        Acknowledge "a" "acknowledge" "Acknowledge the owner summary";
    }
    Reviewing {
        MarkReviewed "space" "reviewed" "Mark the file reviewed, or clear the mark";
        SinceReview "i" "since review" "Show only what changed since your review";
        Comment "c" "comment" "Comment on the line, or reword a comment";
        Range "v" "range" "Start a range of lines to comment on";
        DropComment "x" "delete" "Delete the comment";
        SendBack "shift-s" "send back" "Send comments and findings to the agent";
        CommitTiers "c" "commits" "Show each commit's own tier";
    }
    Proving {
        RunChecks "r" "run" "Run the selected checks";
        RunAll "shift-r" "run all" "Run every check that is due";
        SpotCheck "r" "spot check" "Run again a command that an agent reported";
        SeamCheck "m" "full suite" "Run the full suite, after parallel units";
        Approve "a" "approve" "Let exactly this denied command run";
        IgnoreWritten "i" "ignore" "Ignore the files that the tests write";
        Verify "shift-v" "verify" "Launch the verifiers that are called for";
        Stop "shift-x" "stop" "Stop what is running";
        Init "shift-i" "set up" "Set up commands, rules and hooks";
    }
    Releasing {
        RunVerdict "r" "run verdict" "Run the final verification";
        Handoff "o" "sign off" "Sign off exactly this change";
        Waive "w" "waive" "Waive a stage, with a reason";
        Respond "u" "respond" "Record your response as the audience";
        Score "s" "score" "Complete your review, with a score";
        Import "i" "import" "Import test results, SARIF or responses";
        Compare "shift-c" "compare" "Judge candidates against each other";
    }
    Reading {
        Follow "enter" "show" "Go to the item's evidence";
        Expand "enter" "expand" "Show the hidden lines";
        Unfold "enter" "unfold" "Unfold or fold a tool call or message";
        SearchAll "/" "search all" "Search every transcript";
        Visit "enter" "open" "Look at this worktree";
        CleanUp "x" "clean up" "Unlock, prune or remove the worktree";
        Copy "y" "copy" "Copy the item";
        Edit "e" "edit" "Open $EDITOR at the line";
        Filter "/ ctrl-f" "filter" "Filter the list";
        Search "/" "search" "Search the detail pane";
        NextStop "n" "next" "Next match, else next change or failure";
        PreviousStop "shift-n" "previous" "Previous match, change or failure";
        SideBySide "s" "split" "Side-by-side or unified diff";
        MoreContext "+ =" "context" "More lines around each change";
        LessContext "hyphen" "less" "Fewer lines around each change";
        Regroup "o" "group" "Group findings by state, file or category";
        Narrow "s" "subset" "Show all findings, or only some";
        WholeTree "shift-a" "whole tree" "Scan the whole tree, or only the change";
    }
    Moving {
        Down "j down" "down" "Down";
        Up "k up" "up" "Up";
        Top "g home" "top" "To the top";
        Bottom "shift-g end" "bottom" "To the bottom";
        PageDown "pagedown ctrl-d" "page down" "Detail pane down a page";
        PageUp "pageup ctrl-u" "page up" "Detail pane up a page";
        ShiftRight "shift-l" "right" "Long lines to the right";
        ShiftLeft "shift-h" "left" "Long lines to the left";
        Enter "l right tab enter" "read" "Into the detail pane";
        Leave "esc h left tab" "back" "Back to the list; clear the filter";
        Zoom "z" "zoom" "Give the detail pane the whole screen";
    }
    Views {
        Inbox "1" "inbox" "Inbox";
        Changes "2" "changes" "Changes";
        Checks "3" "checks" "Checks";
        Transcripts "4" "transcripts" "Transcripts";
        Findings "5" "findings" "Findings";
        Summary "6" "summary" "Summary";
        Verdict "7" "verdict" "Verdict";
        Worktrees "8" "worktrees" "Worktrees";
        NextView "]" "next view" "Next view";
        PreviousView "[" "previous view" "Previous view";
    }
    General {
        Features "f" "feature" "Switch feature";
        SetBase "shift-b" "base" "Say where the work began";
        Themes "shift-t" "theme" "Switch theme";
        Refresh "ctrl-r" "refresh" "Read everything again";
        Palette ":" "commands" "Find any action by name";
        Help "?" "help" "Show these keys";
        Suspend "ctrl-z" "suspend" "Suspend to the shell";
        Quit "q ctrl-c" "quit" "Quit";
    }
    Dialogs {
        Submit "enter" "confirm" "Confirm";
        Cancel "esc ctrl-c" "cancel" "Cancel";
        Tick "space" "tick" "Tick or untick";
        TickAll "a" "all" "Tick or untick the whole group";
        NextField "down tab" "next" "Next choice or field";
        PreviousField "up backtab" "previous" "Previous choice or field";
    }
}

impl Action {
    pub fn entry(self) -> &'static Entry {
        &TABLE[self as usize]
    }

    /// How far it moves through something `height` lines tall.
    pub fn lines(self, height: u16) -> isize {
        let page = (height as isize - 2).max(1);
        match self {
            Self::Down => 1,
            Self::Up => -1,
            Self::PageDown => page,
            Self::PageUp => -page,
            Self::Top => isize::MIN,
            Self::Bottom => isize::MAX,
            _ => 0,
        }
    }
}
